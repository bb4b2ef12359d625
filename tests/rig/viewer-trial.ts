import { checkMarks, scan } from '../practice/scans.ts';
import { AGENT } from './computer.ts';
import { sleep } from './until.ts';

const COUNT = 12;
/** Where a viewer shows spreads, this image is on the left and the next on the right. */
export const SHOWN = 4;
export const farthestIn = (viewer) => (viewer.leafs === 'by one' ? SHOWN + 1 : 9);
/** A size at which the level on screen is not readable. */
const REAL_SIZE = [4201, 2951];
const QUIET_MS = 700;

let books = 0;

/**
 * A new book in one of `BOOK_CASES`, which the agent has open at image `SHOWN` in a tab that is not in
 * front. No two books have scans of one size, so that no wrong image is kept out merely as a duplicate.
 */
export async function openBook(stage, viewer, { wide = undefined, size = [1001, 703] } = {}) {
  const [usualWidth, usualHeight] = viewer.size ?? (viewer.spreads ? size.toReversed() : size);
  const [width, height] = [usualWidth + (books % 20), usualHeight + (Math.floor(books++ / 20) % 100)];
  const query = [viewer.query, `size=${width}x${height}`, `count=${COUNT}`, wide && `wide=${wide}`];
  const path = `/viewer/${viewer.name}/${SHOWN}?${query.filter(Boolean).join('&')}`;
  const host = `archive-${books}-of-trial.example`;
  const book = await stage.newBook({ host, path: path.replace('HOST', host) });

  async function quiet() {
    for (let seen = -1; seen !== book.asked().length; await sleep(QUIET_MS)) seen = book.asked().length;
  }
  const tab = await stage.agent.open(book.origin + path.replace('HOST', host));
  await quiet();
  if (viewer.reach) await viewer.reach(stage.agent, tab, SHOWN).then(quiet);

  /** `right`, `wrong`, or the code of the refusal. Right is the whole scan, with every mark in its place. */
  async function outcomeOf({ code, json }, image) {
    const saved = json.saved?.[0] ?? json;
    if (code !== 0 && saved.path === undefined) return json.code;
    const page = scan(image, image === wide ? 2 * width : width, height);
    const check = await checkMarks(saved.path, page);
    const isWhole = Math.abs((check.width * page.height) / (check.height * page.width) - 1) < 0.01;
    return isWhole && check.wrong.length === 0 ? 'right' : 'wrong';
  }

  async function run(words, image) {
    const before = book.asked().length;
    const viewRequests = book.asked(/^\/scans\/(?!160x112|400x120)/).length;
    const result = await stage.computer.run([...words, '--json'], { env: AGENT });
    const requests = book.asked().length - before;
    return {
      outcome: await outcomeOf(result, image),
      confirmed: (result.json.saved?.[0] ?? result.json).confirmed,
      viewRequests,
      requests,
      json: result.json,
      words,
      image,
    };
  }
  const save = (image, ...more) =>
    run(['media', 'save', book.task, '--image', String(image), ...more], image);

  return {
    book,
    tab,
    /** Asks for an image under the address that the tab has now, as an agent does. */
    ask: async (image) => save(image, '--at', (await stage.agent.tab(tab)).url),
    /** Asks for an image with no address, which has the viewer turned. */
    leaf: (image) => save(image),
    /**
     * Takes each step of a refusal's advice, and knows the book's count if it is asked for. Unless a step was a save,
     * it then runs the refused command again.
     */
    async follow({ json, words, image }) {
      const steps = (json.next ?? []).filter(({ blanks = {} }) =>
        Object.keys(blanks).every((name) => name === 'count'),
      );
      for (const step of steps.filter(({ operation }) => operation !== 'task.wait')) {
        const advised = step.command
          .replace('<count>', COUNT)
          .match(/'[^']*'|\S+/g)
          .map((word) => word.replaceAll("'", ''))
          .slice(1);
        if (step.operation === 'media.save') return run(advised, image);
        await stage.computer.run(advised, { env: AGENT });
      }
      return run(words, image);
    },
  };
}

/** Every try of one viewer, each with its outcome. A try that files an image has a book of its own. */
export async function tryViewer(stage, viewer) {
  const inBook = async (work, options) => {
    try {
      return await work(await openBook(stage, viewer, options));
    } finally {
      await stage.closeTabs();
    }
  };
  const askAndFollow = (image) => async (open) => {
    const isFiled = ({ outcome }) => ['right', 'wrong'].includes(outcome);
    const first = await open.ask(image);
    if (isFiled(first)) return [first];
    const second = await open.follow(first);
    const askedForCount = first.json.next?.some(({ blanks }) => blanks?.count);
    return askedForCount && !isFiled(second) ? [first, second, await open.follow(second)] : [first, second];
  };
  const [asked, leafed, counted] = await inBook(
    async (open) => {
      const tries = [await open.ask(SHOWN), await open.leaf(farthestIn(viewer))];
      return tries[1].outcome === 'counts-pages' ? [...tries, await open.follow(tries[1])] : tries;
    },
    { size: REAL_SIZE },
  );
  const risky = [];
  if (viewer.position !== false)
    for (const image of [SHOWN - 1, SHOWN + 1]) risky.push(...(await inBook(askAndFollow(image))));
  for (const wide of viewer.spreads ? [SHOWN, SHOWN + 1] : [])
    for (const image of [SHOWN, SHOWN + 1]) risky.push(...(await inBook(askAndFollow(image), { wide })));
  return { asked, leafed, counted, risky };
}
