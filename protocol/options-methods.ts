export const OPTIONS_METHODS = {};
