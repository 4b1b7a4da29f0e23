export const listenerSettings = {};
