export const flinkSettings = {};
