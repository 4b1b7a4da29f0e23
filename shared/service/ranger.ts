export const rangerSettings = {};
