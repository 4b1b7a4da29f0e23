export const dutySettings = {};
