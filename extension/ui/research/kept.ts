import { useState } from 'preact/hooks';

export const isKept = (key: string): boolean => sessionStorage.getItem(key) !== null;
export const forget = (key: string): void => sessionStorage.removeItem(key);

/** What the human has typed or drawn. It outlasts another screen, Back and a reload, for as long as the tab is open. */
export function useKept<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [, redraw] = useState({});
  function keep(value: Value | undefined): void {
    if (value === undefined) forget(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
    redraw({});
  }
  return [(JSON.parse(sessionStorage.getItem(key) ?? 'null') as Value | null) ?? undefined, keep];
}
