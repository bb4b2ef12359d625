import type { FindEvent } from './find-event.ts';
import { foldText } from './typed-text.ts';

/** Somebody whom an entry names. */
export interface Person {
  /** Tells them from the others of the find, also when their name is corrected. */
  key: number;
  name: string;
  role: string | null;
  /** The name as the scribe wrote it. */
  written: string | null;
}

/** The roles that say how people are related, or their sex, with their German and Czech words. */
const ROLES = {
  child: 'kind, dite',
  son: 'sohn, syn',
  daughter: 'tochter, dcera',
  deceased: 'verstorbener, verstorbene, zemrely, zemrela',
  groom: 'bridegroom, brautigam, zenich',
  bride: 'braut, nevesta',
  father: 'vater, otec',
  mother: 'mutter, matka',
  husband: 'ehemann, manzel',
  wife: 'ehefrau, manzelka',
  "groom's father": 'father of the groom, father of groom, grooms father, vater des brautigams, otec zenicha',
  "groom's mother":
    'mother of the groom, mother of groom, grooms mother, mutter des brautigams, matka zenicha',
  "bride's father": 'father of the bride, father of bride, brides father, vater der braut, otec nevesty',
  "bride's mother": 'mother of the bride, mother of bride, brides mother, mutter der braut, matka nevesty',
  "father's father": 'paternal grandfather, vater des vaters, otec otce',
  "father's mother": 'paternal grandmother, mutter des vaters, matka otce',
  "mother's father": 'maternal grandfather, vater der mutter, otec matky',
  "mother's mother": 'maternal grandmother, mutter der mutter, matka matky',
  godfather: 'pate, taufpate, kmotr',
  godmother: 'patin, taufpatin, kmotra',
  godparent: 'sponsor',
  witness: 'zeuge, zeugin, trauzeuge, svedek',
};
export type KnownRole = keyof typeof ROLES;
export const KNOWN_ROLES = Object.keys(ROLES) as KnownRole[];

const BY_WORD = new Map(
  KNOWN_ROLES.flatMap((role) =>
    [role, ...ROLES[role].split(', ')].map((word) => [foldText(word), role] as const),
  ),
);

/** Any other role stays as it was typed, and relates nobody. */
export function roleNamed(typed: string): string {
  return BY_WORD.get(foldText(typed)) ?? typed;
}

const OWN_ROLES: Record<FindEvent, string[]> = {
  baptism: ['child', 'son', 'daughter'],
  birth: ['child', 'son', 'daughter'],
  marriage: ['groom', 'bride'],
  death: ['deceased'],
  burial: ['deceased'],
  other: [],
};

/** Whom the entry is about: those with such a role, or else the first, if they have none. A marriage has two. */
export function principalsOf(event: FindEvent, people: readonly Person[]): Person[] {
  const named = people.filter(({ role }) => OWN_ROLES[event].includes(role ?? ''));
  const room = event === 'marriage' ? 2 : 1;
  if (named.length >= room) return named;
  const all = people.filter((person, at) => named.includes(person) || (at < room && person.role === null));
  return all.length > room ? named : all;
}

export function sexOf({ role }: Person): 'M' | 'F' | 'U' {
  if (!KNOWN_ROLES.some((known) => known === role)) return 'U';
  if (/(?:father|son|groom|husband)$/.test(role ?? '')) return 'M';
  return /(?:mother|daughter|bride|wife)$/.test(role ?? '') ? 'F' : 'U';
}

/** The surname stands between slashes, or is the last word with its `von` or `z`. */
export function nameParts(name: string): { given: string; surname: string; suffix: string } {
  const [, given = name, surname = '', suffix = ''] =
    /^([^/]*)\/([^/]*)\/([^/]*)$/.exec(name) ??
    /^(.+?) ((?:(?:von|van|de[nr]?|zu|ze?) )*[^\s(]+)( \(.*\))?$/.exec(name) ??
    [];
  return { given: given.trim(), surname: surname.trim(), suffix: suffix.trim() };
}

/** Without the slashes. */
export function plainName(name: string): string {
  return Object.values(nameParts(name)).filter(Boolean).join(' ');
}

/** Gives a corrected list the keys of the people that it had: by name, and then by role. */
export function withKeys(people: readonly Omit<Person, 'key'>[], before: readonly Person[] = []): Person[] {
  const keys = new Map<(typeof people)[number], number>();
  const free = new Set(before);
  for (const fields of [['name', 'role'], ['name'], ['role']] as const)
    for (const person of people) {
      const same = [...free].find((old) => fields.every((field) => old[field] === person[field]));
      if (keys.has(person) || !same) continue;
      keys.set(person, same.key);
      free.delete(same);
    }
  let last = Math.max(0, ...before.map(({ key }) => key));
  return people.map((person) => ({ key: keys.get(person) ?? ++last, ...person }));
}
