import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { selectAll, selectOne } from 'css-select';
import { textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';

export const HAS_GRAMPS = spawnSync('sh', ['-c', 'command -v gramps']).status === 0;

/** Has the real Gramps import a file, in a new home, and gives what it printed and its own export. */
export async function throughGramps(file, scratch) {
  const home = mkdtempSync(join(scratch, 'gramps-'));
  const out = join(home, 'out.gramps');
  const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
  const { stdout, stderr } = await promisify(execFile)('gramps', ['-y', '-i', file, '-e', out], { env });
  const root = parseDocument(gunzipSync(readFileSync(out)).toString(), { xmlMode: true });
  const all = (selector, within = root) => selectAll(selector, within, { xmlMode: true });
  const one = (selector, within = root) => selectOne(selector, within, { xmlMode: true });
  const text = (selector, within = root) => all(selector, within).map(textContent).join(' ');
  /** The records that an element's references lead to. */
  const linked = (selector, within) =>
    all(selector, within).map(({ attribs }) => one(`[handle="${attribs.hlink}"]`));
  return { home, printed: stdout + stderr, all, one, text, linked };
}
