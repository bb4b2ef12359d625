const CODES = { Enter: 13, Escape: 27 };

/** Sends one event of a key, with the codes that older scripts read. False if the page has taken it. */
export function sendKey(
  target: Element,
  type: 'keydown' | 'keypress' | 'keyup',
  key: keyof typeof CODES,
): boolean {
  const codes = { key, code: key, keyCode: CODES[key], which: CODES[key] };
  return target.dispatchEvent(
    new KeyboardEvent(type, { ...codes, bubbles: true, cancelable: true, composed: true }),
  );
}
