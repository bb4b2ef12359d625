import ofFiles from '../assets/locales/file-refusals.json';
import ofNumbers from '../assets/locales/refusals.json';

/** Why a file is not taken: for what it is, or for the place that it would have. */
export const REFUSAL_TEXTS = { ...ofFiles, ...ofNumbers };
