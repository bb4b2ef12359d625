import { XmlElement } from '@rgrove/parse-xml';

// Archives bind any prefix to a namespace, and some the wrong namespace, so only the local names count.

const local = (name: string): string => name.slice(name.indexOf(':') + 1);

export const nameOf = (element: XmlElement): string => local(element.name);

/** The elements at the end of a path of children, such as `location/shelfLocator`. */
export function at(from: XmlElement | undefined, path: string): XmlElement[] {
  return path
    .split('/')
    .reduce(
      (parents, name) =>
        parents.flatMap(({ children }) =>
          children.filter((child) => child instanceof XmlElement).filter((child) => nameOf(child) === name),
        ),
      from ? [from] : [],
    );
}

/** The outermost elements of a name at any depth, in the document's order. */
export function within(from: XmlElement | undefined, name: string): XmlElement[] {
  const found: XmlElement[] = [];
  const stack = from ? [from] : [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (nameOf(next) === name) found.push(next);
    else for (const child of next.children.toReversed()) if (child instanceof XmlElement) stack.push(child);
  }
  return found;
}

/** Empty where there is none. */
export function attribute(element: XmlElement | undefined, name: string): string {
  return (
    Object.entries(element?.attributes ?? {})
      .find(([key]) => local(key) === name)?.[1]
      .trim() ?? ''
  );
}

export function firstText(elements: XmlElement[]): string | undefined {
  return elements.map(({ text }) => text.trim()).find(Boolean);
}
