import { parseAddress } from '../../../policy/address.ts';
import { usageError } from '../../../protocol/errors.ts';

/** A browser's address bar turns the braces into escapes. */
const MARK = /(?:\{|%7B)(n|image|position|index)(?:(?::|%3A)0?([1-9])d?)?(?:\}|%7D)/gi;

export const TEMPLATE_HINT =
  "Put {n} for the image's number, or {n:4} for 0040; {position} counts the viewer's images from 1, {index} from 0.";

export function isTemplate(text: string): boolean {
  return text.search(MARK) !== -1;
}

export function fillTemplate(template: string, number: string, offset: number): string {
  const filled = (value: string, shift: number): string =>
    template.replace(MARK, (_mark, name: string, digits: string | undefined) => {
      const [, figures = '', letters = ''] = /^(\d+)(.*)$/.exec(value) ?? [];
      const moved = { position: shift, index: shift - 1 }[name.toLowerCase()];
      if (moved !== undefined && (letters !== '' || Number(figures) + moved < 0))
        throw usageError(
          `Image ${value} has no {${name}} in the viewer.`,
          'Give its address in a list instead.',
        );
      return String(Number(figures) + (moved ?? 0)).padStart(Number(digits ?? 0), '0') + letters;
    });
  const url = filled(number, offset);
  if (/[{}]/.test(url)) throw usageError('The template has a mark that is not known.', TEMPLATE_HINT);
  // In a fragment the mark never reaches the server, and every number would get the same image.
  if (parseAddress(filled('1', 0))?.href === parseAddress(filled('2', 0))?.href)
    throw usageError(
      'The template is no web address, or gives the same request for every number.',
      TEMPLATE_HINT,
    );
  return url;
}
