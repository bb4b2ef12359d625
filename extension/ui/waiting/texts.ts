import catalogue from '../../../assets/locales/waiting.json';
import { textsOf } from '../base/language.ts';

export const t = textsOf(catalogue);
