export const WAITING_METHODS = {};
