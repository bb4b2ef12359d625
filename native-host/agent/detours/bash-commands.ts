import { forEachChild, parse } from 'unbash';
import type { Assignment, Redirection, SyntaxNode, Word } from 'unbash';
import type { SimpleCommand } from './simple-command.ts';

const MOST_FEEDERS = 8;
const DEEPEST_SUBSTITUTION = 50;

type Setting = Required<Pick<SimpleCommand, 'fedBy' | 'repeats'>> & Pick<SimpleCommand, 'printsTo'>;

const bare = (...words: string[]): SimpleCommand => ({ words, writes: [], input: '' });

function textOf(word: Word | Assignment): string {
  if (word.type === 'Word') return word.value;
  const values = word.value.type === 'Word' ? [word.value] : word.value.elements;
  return `${word.name}=${values.map(({ value }) => value).join(' ')}`;
}

function redirected(
  redirects: readonly Redirection[],
): Omit<SimpleCommand, 'words'> & Pick<Setting, 'fedBy'> {
  const found = { writes: [] as string[], input: '', fedBy: [] as SimpleCommand[] };
  for (const each of redirects) {
    if (each.type === 'HereDoc') found.input += each.body.text;
    else if (!each.target) continue;
    else if (each.type === 'HereString') found.input += each.target.value;
    else if (each.operator === '<') found.fedBy.push(bare('cat', each.target.value));
    else found.writes.push(each.target.value);
  }
  return found;
}

/** The parser reads a substitution anew at each level. */
function requireShallow(line: string): void {
  let depth = 0;
  for (const [sign] of line.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    depth = sign.length === 2 ? depth + 1 : Math.max(0, depth - 1);
    if (depth > DEEPEST_SUBSTITUTION) throw new RangeError('The line is nested too deeply.');
  }
}

/** The commands of a line of Bash, in the order in which they start. Too deep a line gives a `RangeError`. */
export function bashCommands(line: string): SimpleCommand[] {
  requireShallow(line);
  const commands: SimpleCommand[] = [];
  const since = (start: number): SimpleCommand[] =>
    commands.slice(Math.max(start, commands.length - MOST_FEEDERS));

  function visit(node: SyntaxNode, setting: Setting): void {
    const start = commands.length;
    const descend = (changes: Partial<Setting> = {}): void => {
      forEachChild(node, (child) => {
        visit(child, { ...setting, ...changes });
      });
    };
    if (node.type === 'Command') {
      descend({ printsTo: [] });
      const assignments = node.prefix.filter((each) => each.type === 'Assignment');
      const words = [...assignments, ...(node.name ? [node.name] : []), ...node.args].map(textOf);
      const own = redirected(node.redirects);
      commands.push({ ...setting, ...own, words, fedBy: [...setting.fedBy, ...own.fedBy, ...since(start)] });
    } else if (node.type === 'Pipeline') {
      for (const each of node.commands)
        visit(each, { ...setting, fedBy: [...setting.fedBy, ...since(start)] });
    } else if (node.type === 'Redirected') {
      const own = { ...redirected(node.redirects), words: [] };
      commands.push(own);
      descend({ fedBy: [...setting.fedBy, ...own.fedBy, own], printsTo: own.writes.slice(0, 2) });
    } else if (node.type === 'For') {
      for (const word of node.wordlist ?? []) visit(word, setting);
      const fedBy = [...setting.fedBy, ...since(start)];
      commands.push({ ...bare(), words: (node.wordlist ?? []).map(textOf), variable: node.name.value });
      visit(node.body, { ...setting, fedBy, repeats: true });
    } else if (node.type === 'Function') {
      commands.push({ ...bare(), input: line.slice(node.body.pos, node.body.end), defines: node.name.value });
    } else if (node.type === 'Subshell') {
      // A change of folder ends with the subshell.
      commands.push(bare('pushd', '.'));
      descend();
      commands.push(bare('popd'));
    } else descend(node.type === 'While' || node.type === 'ArithmeticFor' ? { repeats: true } : {});
  }

  visit(parse(line), { fedBy: [], repeats: false });
  return commands;
}
