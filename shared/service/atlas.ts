export const atlasSettings = {};
