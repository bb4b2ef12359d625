/** The most characters of an answer, a note, a title or any other text that is typed. */
export const MAX_TEXT_LENGTH = 4000;

/** A text's words without case, accents or punctuation, for finding it however it was typed. */
export function foldText(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replaceAll('ł', 'l')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}
