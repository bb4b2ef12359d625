const LONGEST = 160;
/** Stands for a field in the words around it. */
export const FIELD = '\u{FFFC}';

/** An element's words without its buttons and lists, unless they are too many for a control. */
export function wordsIn(element: Element): string | undefined {
  let words = '';
  let nodes = 0;
  function read(node: Node): boolean {
    if (node instanceof Text) words += node.data.replace(/\s+/g, ' ');
    else if (!(node instanceof HTMLElement) || node.matches('input[type=hidden], script, style')) return true;
    else if (node.matches('input, select, [role=spinbutton]')) words += ` ${FIELD} `;
    else if (node.matches('button, a[href], [role=button], br')) words += ' ';
    else {
      // Two numbers in neighbouring elements are not one.
      if (/\d$/.test(words) || node.matches('div, p, td, li')) words += ' ';
      for (let child = node.firstChild; child; child = child.nextSibling) if (!read(child)) return false;
    }
    return words.length <= LONGEST && ++nodes <= LONGEST;
  }
  return read(element) ? words : undefined;
}

/** An element and those around it, innermost first. */
export function around(element: Element | null, levels: number): Element[] {
  return element && levels > 0 && element !== document.documentElement
    ? [element, ...around(element.parentElement, levels - 1)]
    : [];
}

export const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });
