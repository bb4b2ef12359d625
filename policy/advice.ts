import { shellWord } from './words.ts';

/**
 * The commands that advice may name, each under the name of its operation, or under its own words where it
 * has none. `<field>` is an argument; any other field of the input is an option.
 */
const COMMANDS = {
  'agents.use': 'agents use <agent>',
  'allow.archive': 'allow archive <host>',
  'allow.host': 'allow host <host>',
  'archives.add': 'archives add <host>',
  'archives.list': 'archives',
  'archives.show': 'archives <host>',
  changes: 'changes',
  'changes.keep': 'changes keep <id>',
  'config.get': 'config get <key>',
  'config.list': 'config list',
  'config.set': 'config set <key> <value>',
  doctor: 'doctor',
  'downloader.list': 'downloader list',
  'downloader.remove': 'downloader remove <id>',
  'downloader.test': 'downloader test <id>',
  'find.list': 'find list',
  'find.set': 'find set <find>',
  guide: 'guide',
  help: '<command> --help',
  init: 'init <name>',
  mcp: 'mcp',
  'media.add': 'media add <files>',
  'media.confirm': 'media confirm <images>',
  'media.fetch': 'media fetch <task>',
  'media.inbox': 'media add --inbox --waiting',
  'media.list': 'media list <book>',
  'media.move': 'media move <from> <to>',
  'media.pages': 'media pages <recordset>',
  'media.restore': 'media restore <images>',
  'media.save': 'media save <task>',
  'media.view': 'media view <image>',
  'media.withdraw': 'media withdraw <images>',
  'recordset.list': 'recordset list',
  'recordset.mark': 'recordset mark <image>',
  'recordset.marks': 'recordset marks <id>',
  'recordset.next': 'recordset next <id>',
  'recordset.record': 'recordset <verb> <id> <title>',
  'recordset.remove': 'recordset remove <id>',
  'repo.list': 'repo list',
  'repo.record': 'repo <verb> <id> <name>',
  resume: 'resume',
  run: 'run',
  'search.add': 'search add <query>',
  'search.list': 'search list',
  'search.reopen': 'search reopen <search>',
  'search.set': 'search set <search>',
  'setup.change': 'setup',
  'task.add': 'task add <what>',
  'task.list': 'task list',
  'task.note': 'task note <task> <text>',
  'task.remove': 'task remove <task>',
  'task.reopen': 'task reopen <task>',
  'task.show': 'task show <task>',
  'task.wait': 'task wait <task>',
  'task.wake': 'task wake <task>',
  undo: 'undo <change>',
  verify: 'verify',
  'waiting.list': 'waiting',
  'web.config': 'web config',
  'web.connection.add': 'web connection add <provider>',
  'web.connection.list': 'web connection list',
  'web.connection.remove': 'web connection remove <id>',
  'web.fetch': 'web fetch <url>',
  'web.text': 'web text <path>',
};

export type Advisable = keyof typeof COMMANDS;
export const ADVISABLE = Object.keys(COMMANDS) as Advisable[];

/** Something that the reader can do next. */
export interface Step {
  operation: Advisable;
  input: Record<string, string | number | boolean | string[] | undefined>;
  /** The fields that the reader has to fill in, each with what is shown in its place. */
  blanks: Record<string, string>;
}

/** Words, with the steps among them still as data. Each entry words those for its own reader. */
export type Advice = string | { pieces: (string | Step)[] };

export function step(operation: Advisable, input: Step['input'] = {}, blanks: Step['blanks'] = {}): Advice {
  return { pieces: [{ operation, input, blanks }] };
}

export function piecesOf(advice: Advice): (string | Step)[] {
  return typeof advice === 'string' ? [advice] : advice.pieces;
}

/** Tags a template whose values may be advice. */
export function tell(words: TemplateStringsArray, ...values: (Advice | number)[]): Advice {
  const pieces = words.flatMap((text, index) => {
    const value = values[index] ?? '';
    return [text, ...piecesOf(typeof value === 'number' ? String(value) : value)];
  });
  return pieces.every((piece) => typeof piece === 'string') ? pieces.join('') : { pieces };
}

/** A step as a line that can be pasted into a shell. */
export function commandLine({ operation, input, blanks }: Step, program = 'strom'): string {
  const fields = new Map<string, string[]>();
  for (const [name, value] of Object.entries(input))
    if (value !== undefined && value !== false)
      fields.set(name, value === true ? [] : [value].flat().map(String).map(shellWord));
  for (const [name, shown] of Object.entries(blanks)) fields.set(name, [shown]);
  const words = COMMANDS[operation].split(' ').flatMap((word) => {
    if (word === '<verb>') return fields.has('id') ? 'set' : 'add';
    if (!word.startsWith('<')) return word;
    const given = fields.get(word.slice(1, -1)) ?? [];
    fields.delete(word.slice(1, -1));
    return given;
  });
  const options = [...fields].map(([name, values]) => {
    const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    return [flag, ...values].join(/^'?-/.test(values[0] ?? '') ? '=' : ' ');
  });
  return [program, ...words, ...options].join(' ');
}

/** Advice as text, with each step as a command. */
export function worded(advice: Advice, program = 'strom'): string {
  return piecesOf(advice)
    .map((piece) => (typeof piece === 'string' ? piece : commandLine(piece, program)))
    .join('');
}

export const RUN_DOCTOR = tell`Run: ${step('doctor')}`;
export const RUN_SETUP = tell`Run: ${step('setup.change')}`;
export const USE_CLAUDE = step('agents.use', { agent: 'claude' });
export const ADD_TASK = step('task.add', {}, { what: '"<what>"' });
export const ADD_REQUEST = step('task.add', { type: 'request' }, { what: '"<what is needed>"' });
export const DOWNLOAD_IMAGES = step('media.fetch', {}, { task: '<task>', images: '<book>:<numbers>' });
export const WAIT_FOR_IMAGES = step('task.wait', {}, { task: '<task>', images: '<book>:<numbers>' });
export const WAIT_FOR_SENDING = step(
  'task.wait',
  { kind: 'web' },
  { task: '<task>', on: '"<what to send>"' },
);

/** Has the human look at a page. A long address is left to the reader, since half of one leads elsewhere. */
export function waitForCheck(address?: string): Advice {
  return address === undefined || address.length > 300
    ? step('task.wait', {}, { task: '<task>', check: '<address>' })
    : step('task.wait', { check: address }, { task: '<task>' });
}
