import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Machine } from '../../native-host/store/machine.ts';
import { vouch } from '../../native-host/store/tiers.ts';
import { startArchive } from '../practice/archive.ts';
import { PAGE, serveIiifBook } from '../practice/iiif-book.ts';
import { imageShownBy } from '../practice/scans.ts';
import { seededBook, shows } from '../practice/seeded-books.ts';
import { CAN_RUN_CLAUDE_CODE, claudeCode } from '../rig/claude-code.ts';
import { scratchComputer } from '../rig/computer.ts';
import { put } from '../rig/files.ts';

const HOST = 'parish.example';
const TOOL = 'mcp__strom-guard__';

const BOOK = seededBook(22);
/** Anna's entry is on the last image of her year, so finding the year is not yet finding her. */
const ANNA = BOOK.images.findLastIndex((image) => shows(image, BOOK.sought)) + 1;

/** The model's eyes: what is written on a picture is looked up by the marks in its pixels. */
async function read(picture) {
  const image = await imageShownBy(picture, PAGE.width);
  return { years: BOOK.images[image - 1], hasAnna: image === ANNA };
}

/** Knows the method, and nothing of the book: every id, address, year and image comes from its order or a tool's answer. */
async function* genealogist(request) {
  async function* call(tool, input) {
    const { texts, pictures, isError } = yield { name: TOOL + tool, input };
    if (isError) throw new Error(`${tool}: ${texts.join(' ')}`);
    return { json: JSON.parse(texts[0]), pictures };
  }
  const follow = ({ tool, input }, blanks = {}) => call(tool, { ...input, ...blanks });
  /** Takes the advised steps as far as the view. */
  async function* look(steps) {
    for (const step of steps) {
      const { pictures } = yield* follow(step);
      if (step.tool === 'view') return read(pictures[0]);
    }
  }

  const [, task] = /Work on task (T\d+)/.exec(JSON.stringify(request.messages));
  const { what } = (yield* call('task_show', { task })).json;
  const [, year, url] = /(\d{4}).*(https:\S+)/.exec(what);
  const { id } = (yield* call('recordset', { url })).json;

  let answer = (yield* call('next', { id, year })).json;
  const advised = (tool, fits = () => true) => answer.next.find((step) => step.tool === tool && fits(step));
  while (answer.outcome !== 'found') {
    const { years } = yield* look(answer.next);
    if (years)
      yield* follow(
        advised('mark', ({ blanks }) => blanks.year),
        { year: `${years.from}-${years.to}` },
      );
    else yield* follow(advised('mark', ({ input }) => input.kind === 'blank'));
    answer = (yield* follow(advised('next'))).json;
  }

  let [number, seen] = [Number(answer.image), yield* look(answer.next)];
  while (!seen.hasAnna && !(seen.years?.to > Number(year))) {
    yield* call('download', { task, images: `${id}:${++number}` });
    seen = await read((yield* call('view', { image: `${id}:${number}` })).pictures[0]);
  }
  const result = seen.hasAnna ? 'found' : 'partial';
  yield* follow(advised('searched'), { query: 'Anna', result, images: `${id}:${answer.image}-${number}` });
  yield* call('done', { task, result: (yield* call('cite', { image: `${id}:${number}` })).json.text });
}

test.skipIf(!CAN_RUN_CLAUDE_CODE)(
  "the real Claude Code, with no shell, goes from a book's address to a recorded search",
  async () => {
    const archive = await startArchive();
    const computer = scratchComputer({ proxy: archive.proxy, env: archive.env });
    const claude = await claudeCode(computer, { calls: genealogist, ports: [archive.httpPort] });
    onTestFinished(async () => {
      claude.close();
      await archive.close();
      computer.remove();
    });
    const fact = (label, value) => ({ label: { en: [label] }, value: { none: [value] } });
    const years = `${BOOK.years.from}-${BOOK.years.to}`;
    Object.assign(serveIiifBook(archive, HOST, { pages: BOOK.count }), {
      label: { none: ['Baptisms of Lhota'] },
      metadata: [fact('Call number', 'N 12'), fact('Dates', years)],
    });
    archive.route(HOST, /^\/book\/12$/, (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
        .end(`<title>Viewer</title><div data-manifest="/manifest"></div>`),
    );
    await computer.startResearch();
    const machine = new Machine(computer.home);
    vouch(machine, HOST);
    machine.db.close();
    put(
      join(computer.env.HOME, '.claude/settings.json'),
      JSON.stringify({ permissions: { deny: ['Bash', 'Read', 'WebFetch'] } }),
    );
    await computer.ok(
      'task',
      'add',
      `Find Anna, baptised in ${BOOK.sought.year}, in https://${HOST}/book/12`,
    );

    const report = (await computer.spawn(['run', '--json'], { env: claude.env })).json;

    expect(claude.model.failures).toEqual([]);
    expect(claude.model.requests[0].tools.map(({ name }) => name)).not.toContain('Bash');
    expect(report).toMatchObject({
      done: [
        {
          id: 'T0001',
          result: expect.stringMatching(new RegExp(`Baptisms of Lhota.*N 12.*image ${ANNA}\\b`)),
        },
      ],
      denied: [],
    });
    const { recordsets, searches, marks, images } = await computer.ok('export');
    expect(recordsets).toMatchObject([{ years, count: BOOK.count }]);
    expect(searches).toMatchObject([{ task: 'T0001', result: 'found', unseen: [], unconfirmed: [] }]);
    expect(searches[0].images).toContain(String(ANNA));
    expect(marks.length).toBeGreaterThan(1);
    for (const { image, year } of marks) expect(year).toBe(BOOK.images[image - 1]?.from ?? null);

    // The archive was asked once for each image that was probed or searched, and for no other.
    const asked = archive.requests(HOST, /\.jpg$/).map(({ path }) => /p(\d+)/.exec(path)[1]);
    const needed = new Set([...marks.map(({ image }) => image), ...searches[0].images]);
    expect([asked.toSorted(), images.length]).toEqual([[...needed].sort(), needed.size]);
    expect(marks.length).toBeLessThanOrEqual(10);
  },
  300_000,
);
