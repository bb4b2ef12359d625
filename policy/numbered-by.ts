/** Where the number of an image can come from, and whether that confirms it. */
const CONFIRMS = { viewer: true, source: true, name: true, human: true, order: false, claim: false };

export type NumberedBy = keyof typeof CONFIRMS;

export const NUMBERED_BY = Object.keys(CONFIRMS) as NumberedBy[];

export const UNCONFIRMING = Object.entries(CONFIRMS).flatMap(([by, confirms]) => (confirms ? [] : by));

/** Both are null for an image that was filed before this was recorded. */
export interface Evidence {
  numberedBy: NumberedBy | null;
  confirmed: boolean | null;
}

type Numbered = Pick<Evidence, 'numberedBy'>;

export function evidenceOf({ numberedBy }: Numbered): Evidence {
  return { numberedBy, confirmed: numberedBy && CONFIRMS[numberedBy] };
}

export const isConfirmed = (image: Numbered): boolean => evidenceOf(image).confirmed === true;

export const isUnconfirmed = (image: Numbered): boolean => evidenceOf(image).confirmed === false;

/** Where two pictures contradict each other, whether the first is believed and the second is not. */
export function outranks(one: Numbered, other: Numbered): boolean {
  return isConfirmed(one) && isUnconfirmed(other);
}
