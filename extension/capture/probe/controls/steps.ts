import type { Leap, Way } from './control.ts';
import { isShown } from './wording.ts';
import { IN_FRAGMENT, nameOf, says } from './words.ts';

const BUTTONS = 'a, button, [role=button], input:is([type=button], [type=submit], [type=image])';
/** Not the number in a file's name: the next file may be named otherwise. */
const IN_ADDRESS = /(?<=[=/])(?:0|[1-9]\d*)(?=[&/#?]|$)/g;

interface Step {
  button: HTMLElement;
  by: 1 | -1;
}

/** The buttons for the next and the previous image, those that say "image" first. */
export function stepsIn(root: ParentNode): Step[] {
  const steps = [...root.querySelectorAll<HTMLElement>(BUTTONS)].flatMap((button) => {
    const text = (button instanceof HTMLInputElement ? button.value : button.textContent).trim().slice(0, 60);
    const name = `${nameOf(button)} ${nameOf(button.firstElementChild)} ${text}`;
    const by =
      says(name, 'next') || /^[›>→▶►]$/.test(text)
        ? 1
        : says(name, 'previous') || /^[‹<←◀◄]$/.test(text)
          ? -1
          : 0;
    const leaps = /\d/.test(`${text} ${button.title} ${button.ariaLabel ?? ''}`);
    return by === 0 || leaps || says(name, 'setting')
      ? []
      : [{ button, by, named: says(name, 'image') } as const];
  });
  return steps.sort((one, other) => Number(other.named) - Number(one.named));
}

/** A click on a link or button. The page's script may answer it, but no tab opens and no download starts. */
export function clickOn(button: HTMLElement): Way {
  const link = button.closest('a');
  const leaves = link && /^https?:/.test(link.href) && !link.getAttribute('href')?.startsWith('#');
  const stay = (event: Event): void => event.preventDefault();
  function go(): void {
    if (link?.matches('[target=_blank], [download]')) addEventListener('click', stay);
    button.click();
    removeEventListener('click', stay);
  }
  return { address: leaves ? link.href : undefined, go };
}

/**
 * The text with another position in it, if just one of its numbers is `position`, counted from 1 or from 0.
 * A number in the part with which `constant` begins too names the book.
 */
function renumbered(
  text: string,
  numbers: RegExp,
  position: number,
  to: number,
  constant = '',
): string | undefined {
  const found = [...text.matchAll(numbers)];
  const [only, another] = found.filter(
    ({ 0: number, index }) =>
      [position, position - 1].includes(Number(number)) &&
      !constant.startsWith(text.slice(0, index + number.length + 1)),
  );
  if (!only || another) return undefined;
  const number = Number(only[0]) + to - position;
  return text.slice(0, only.index) + String(number) + text.slice(only.index + only[0].length);
}

/** The ways that need no list: a single step, the fragment, and the form of the address of the next image. */
export function waysByAddress({ from: [from = 0], to }: Leap): Way[] {
  if (from === 0) return [];
  const steps = stepsIn(document).filter(({ button }) => isShown(button));
  const step = steps.find(({ by }) => from + by === to);
  const fragment = renumbered(location.hash, IN_FRAGMENT, from, to);
  const linked = steps.flatMap(({ button, by }) => {
    const address = clickOn(button).address;
    return (address && renumbered(address, IN_ADDRESS, from + by, to, location.href)) ?? [];
  });
  return [
    step ? clickOn(step.button) : [],
    fragment === undefined ? [] : { go: () => void (location.hash = fragment) },
    linked.slice(0, 1).map((address) => ({ address, go: () => location.assign(address) })),
  ].flat();
}
