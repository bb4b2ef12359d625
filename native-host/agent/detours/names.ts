/** Names that stand between spaces. A regular expression would be compiled anew in each call of the hook. */
export const namesIn = (text: string): Set<string> => new Set(text.split(' '));
