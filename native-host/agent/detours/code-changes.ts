const MOST_CALLS = 200;
const LONGEST_CHAIN = 5;

/** How an expression for a path begins: with a text or a name, perhaps inside calls that keep its folder. */
const PATH = String.raw`(?:(?:\w{1,20}\.){0,2}(?:join|Path|str|sorted|list|enumerate|i?glob|globSync)\(\s*){0,4}(?:[fr]?["'\x60](?<text>[^"'\x60\n]{1,300})["'\x60]|(?<name>\w{1,80})\b)`;
/** These make another path of it, such as its bare name, or pick files that are no scans. */
const STAYS = String.raw`(?!\)?\.(?!iterdir|resolve|r?glob\(["'][^"']{0,80}(?:\*|jpe?g|png|tiff?|jp2|webp)["']))`;

const CHANGING_CALLS = [
  String.raw`\b(?:(?<!(?<!\bos|\bfs|\bfile)\.)remove|os\.replace|unlink|rename|rmtree|move|rm|save|imwrite|writeFile|toFile)(?:Sync)?\(\s*${PATH}${STAYS}`,
  String.raw`\b(?:copy\w{0,8}|rename(?:Sync)?|move|os\.replace)\([^,()]{1,300},\s*${PATH}${STAYS}`,
  String.raw`\bopen\(\s*${PATH}\s*,\s*["']w`,
  String.raw`(?<![\w.])${PATH}\)?\.(?:unlink|rename|write_bytes)\(`,
].map((source) => new RegExp(source, 'g'));
const BINDING = new RegExp(
  String.raw`\b(?<bound>\w{1,80})(?:\s*=\s*|(?<loop> in | of ))(?=(?:${PATH}${STAYS})?)`,
  'g',
);

/** The paths that a script removes, renames or writes over, as far as its texts and plain variables show them. */
export function changedByCode(code: string): string[] {
  const calls = CHANGING_CALLS.flatMap((call) => [...code.matchAll(call)].slice(0, MOST_CALLS));
  const bindings = calls.length > 0 ? [...code.matchAll(BINDING)] : [];

  function pathIn({ groups: { text, name } = {}, index }: RegExpExecArray, depth: number): string[] {
    const variable = name ?? /^\$?\{(\w+)\}/.exec(text ?? '')?.[1];
    if (variable === undefined) return text === undefined ? [] : [text];
    const own = bindings.filter(({ groups }) => groups?.bound === variable);
    // A comprehension names its variable after the use.
    const later = own.find((each) => each.index > index && each.groups?.loop);
    const isInLine = later && !/[\n;]/.test(code.slice(index, later.index));
    const binding = isInLine ? later : own.findLast((each) => each.index < index);
    return binding && depth < LONGEST_CHAIN ? pathIn(binding, depth + 1) : [];
  }
  return calls.flatMap((call) => pathIn(call, 0));
}
