import { readdirSync, readFileSync } from 'node:fs';
import { step } from '../../extension/guard/navigation/step.ts';
import { readGateAddress } from '../../policy/browser-rules.ts';
import { indexSiteRules } from '../../policy/page-request.ts';

const FOLDER = new URL('../fixtures/traces/', import.meta.url);
const at = indexSiteRules([
  { scope: 'archive.test', closed: false, images: true, forbiddenPaths: ['/secret/'] },
]);

export const RULES = {
  at,
  stopped: false,
  judges: (host) => host === 'archive.test',
  atGate: (url) => readGateAddress(['http://127.0.0.1:9/gate/'], url),
};

/** What real Chromium told the guard about one tab, by the name of the scenario. `npm run traces` records them. */
export const TRACES = Object.fromEntries(
  readdirSync(FOLDER).map((file) => {
    const [first, ...events] = readFileSync(new URL(file, FOLDER), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return [file.replace('.jsonl', ''), { first, events }];
  }),
);

/** A tab that is told one event after another. Each of its `steps` has the event, its effects and both states. */
export function replaying(first) {
  const tab = {
    state: first,
    steps: [],
    tell(event) {
      const before = tab.state;
      const { state, effects } = step(before, event, RULES);
      tab.state = state;
      tab.steps.push({ event, effects, before, state });
      return effects;
    },
    effects: (kind) => tab.steps.flatMap(({ effects }) => effects).filter((effect) => effect.kind === kind),
  };
  return tab;
}

export function replayed(name) {
  const tab = replaying(TRACES[name].first);
  for (const event of TRACES[name].events) tab.tell(event);
  return tab;
}

/** The effect that each of these events answers, and what the two have in common. */
const ANSWERS = {
  'attach-ended': ['attach', () => ''],
  looked: ['look', () => ''],
  judged: ['judge-request', ({ request }) => request.hop],
  'image-judged': ['judge-image', ({ request }) => request.hop],
  'page-judged': ['judge-page', ({ page }) => page],
};
const FROM_DEBUGGER = [
  'asked',
  'answered',
  'committed',
  'failed',
  'page-leaves',
  'dialog-opened',
  'detached',
];

/**
 * Tells a trace in another order. The debugger's events keep theirs, and so do those of any one other kind,
 * and no answer comes before its question. `picks` choose among the sources that could speak next.
 */
export function reordered({ first, events }, picks) {
  const tab = replaying(first);
  const sources = new Map();
  for (const event of events) {
    const name = FROM_DEBUGGER.includes(event.kind) ? 'debugger' : event.kind;
    sources.set(name, [...(sources.get(name) ?? []), event]);
  }
  const open = [];
  const questionOf = (event) => {
    const [kind, keyOf] = ANSWERS[event.kind];
    return open.findIndex((effect) => effect.kind === kind && keyOf(effect) === keyOf(event));
  };
  const wasLetGo = ({ request }) =>
    tab.effects('let-go').some((effect) => effect.request.hop === request.hop);
  const mayCome = (event) =>
    event.kind in ANSWERS ? questionOf(event) !== -1 : event.kind !== 'answered' || wasLetGo(event);

  for (let turn = 0; ; turn++) {
    const ready = [...sources.values()].filter(([event]) => event && mayCome(event));
    if (ready.length === 0) return Object.assign(tab, { unanswered: open });
    const event = ready[picks[turn % picks.length] % ready.length].shift();
    const [question] = event.kind in ANSWERS ? open.splice(questionOf(event), 1) : [];
    open.push(...tab.tell(event.kind === 'looked' ? { ...event, attachment: question.attachment } : event));
  }
}
