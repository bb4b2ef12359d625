import { isRecord, textOf } from '../../platform/json.ts';

/** IIIF gives most values either alone or as a list. */
export function many(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

/** The first of these fields that an object has. Version 2 writes `@id` and `@type`, version 3 `id` and `type`. */
export function field(value: unknown, ...names: string[]): unknown {
  if (!isRecord(value)) return undefined;
  return names.map((name) => value[name]).find((each) => each !== undefined);
}

export function textField(value: unknown, ...names: string[]): string | undefined {
  return textOf(field(value, ...names));
}

export function sizeField(value: unknown, name: string): number | undefined {
  const size = Number(field(value, name));
  return Number.isSafeInteger(size) && size > 0 ? size : undefined;
}

/** Every text of a label or value, in all its languages. Version 2 writes `@value`, version 3 a map of languages. */
export function textsOf(value: unknown): string[] {
  return many(value)
    .flatMap((each) => (isRecord(each) ? many(each['@value'] ?? Object.values(each).flat()) : [each]))
    .flatMap((each) => (typeof each === 'string' || typeof each === 'number' ? String(each) : []));
}

/** A label or value in the first language that it has. */
export function wordsOf(value: unknown): string {
  const languageOf = (each: unknown): unknown => field(each, '@language');
  const all = many(value);
  const texts = all
    .filter((each) => languageOf(each) === languageOf(all[0]))
    .flatMap((each) => textsOf(isRecord(each) && !('@value' in each) ? Object.values(each)[0] : each));
  return texts.filter((text) => text.trim() !== '').join('; ');
}

/** Its own address, made absolute. */
export function idOf(value: unknown, base: string | undefined): string | undefined {
  const id = typeof value === 'string' ? value : textField(value, 'id', '@id');
  return webAddress(id, base);
}

/** What a document names, if that is on the web. */
export function webAddress(text: string | undefined, base: string | undefined): string | undefined {
  const url = text?.trim() ? URL.parse(text, base) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}
