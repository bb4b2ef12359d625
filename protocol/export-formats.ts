export const EXPORT_FORMATS = ['json', 'csv', 'gramps', 'gedcom', 'tropy', 'log'] as const;
