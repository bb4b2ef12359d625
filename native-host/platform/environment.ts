export type Environment = Readonly<Record<string, string | undefined>>;

/** A switch in the environment is on unless it is empty, `0` or `false`. */
export function isOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value.toLowerCase());
}
