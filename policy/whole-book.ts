/** How much of a book may be taken, from the loosest to the strictest. */
export const WHOLE_BOOK_RULES = ['allowed', 'offered', 'selected', 'never'] as const;
