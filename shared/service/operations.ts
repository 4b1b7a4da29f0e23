export const operationSettings = {};
