/** The function through which a probe reports. The debugger provides it. */
export const BINDING = '__stromReport';

/** The symbol under which the probe's functions are found in a page. */
export const PROBE = 'strom.probe';
