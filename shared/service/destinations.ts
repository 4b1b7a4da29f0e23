export const destinationSettings = {};
