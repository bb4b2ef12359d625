/** Reads an argument or option of several words as one text, since a shell splits `40, 41` in two. */
export const joined = (word: string, earlier: string | undefined): string =>
  earlier === undefined ? word : `${earlier} ${word}`;
