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

/** Its own address, made absolute. */
export function idOf(value: unknown, base: string | undefined): string | undefined {
  const id = typeof value === 'string' ? value : textField(value, 'id', '@id');
  return id !== undefined && URL.canParse(id, base) ? new URL(id, base).href : undefined;
}
