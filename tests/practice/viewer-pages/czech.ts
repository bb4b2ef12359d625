export function mount() {}

export const CASES = [{ title: 'Acta Publica', name: 'osd-book' }];
