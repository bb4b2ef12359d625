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

/** Whether a text holds each of the words, however they were typed. With no words, any text does. */
export function matcherFor(words: string): (text: string) => boolean {
  const sought = foldText(words).split(' ').filter(Boolean);
  if (sought.length === 0) return () => true;
  return (text) => {
    const folded = foldText(text);
    return sought.every((word) => folded.includes(word));
  };
}
