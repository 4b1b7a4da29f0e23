export const inboundSettings = {};
