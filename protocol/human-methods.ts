import { MENDING_METHODS } from './mending-methods.ts';
import { OPTIONS_METHODS } from './options-methods.ts';
import { RESEARCH_METHODS } from './research-methods.ts';
import { SITE_METHODS } from './site-methods.ts';
import { WAITING_METHODS } from './waiting-methods.ts';

/** What the extension's own pages ask of the host. Only the human can act on those pages. */
export const HUMAN_METHODS = {
  ...SITE_METHODS,
  ...WAITING_METHODS,
  ...MENDING_METHODS,
  ...OPTIONS_METHODS,
  ...RESEARCH_METHODS,
};
