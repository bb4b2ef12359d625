import catalogue from '../../../assets/locales/options.json';
import pagesCatalogue from '../../../assets/locales/pages.json';
import { textsOf } from '../base/language.ts';

export const t = textsOf({ ...pagesCatalogue, ...catalogue });
