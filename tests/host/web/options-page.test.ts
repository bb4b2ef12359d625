import { afterAll, beforeAll, expect, test } from 'vitest';
import { pageMethods } from '../../../native-host/entries/browser/page-methods.ts';
import { webSettingsOf } from '../../../native-host/web/access.ts';
import { namesExactly } from '../../../policy/web-access.ts';
import { startArchive } from '../../practice/archive.ts';
import { codeOf, webDesk } from '../../rig/web-desk.ts';

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());

const hostOf = ({ machine }) => pageMethods({ machine, env: {}, changed: async () => {} });

test("the agent's list opens nothing internal until the human edits it", async () => {
  const desk = webDesk(archive);
  const save = (change, dir = desk.research.dir) => {
    const seen = webSettingsOf(desk.research);
    return hostOf(desk)['options.saveWeb']({ dir, seen, web: { ...seen, ...change } });
  };
  await desk.agentSets({ sites: ['wiki.example.com'] });
  await save({ askSearch: true });
  expect(namesExactly(desk.research.web, 'wiki.example.com')).toBe(false);
  await save({ sites: ['wiki.example.com', 'blog.example'] });
  expect(namesExactly(desk.research.web, 'wiki.example.com')).toBe(true);
  expect(await codeOf(save({}, desk.dir))).toBe('no-research');
});

test('a pasted address finds its archive, listed or not, and a limit can be taken away again', async () => {
  const host = hostOf(webDesk(archive));
  const find = async (query) => (await host['options.archives']({ query })).archives;
  expect(await find('https://www.mza.cz/actapublica/1')).toMatchObject([
    { site: 'mza.cz', tier: 'restricted' },
  ]);
  expect(await find('parish.example/books')).toMatchObject([{ host: 'parish.example', tier: 'unknown' }]);
  expect(await find('TREBON digi')).toMatchObject([{ host: 'digi.ceskearchivy.cz' }]);
  expect(await find('')).toEqual([]);

  const limit = (seconds) =>
    host['options.saveLimits']({ host: 'parish.example', seconds, perHour: '', perSession: '' });
  expect([await limit('0'), await find('')]).toEqual([{ invalid: ['seconds'] }, []]);
  await limit('30');
  expect(await find('')).toMatchObject([{ limits: { seconds: 30 } }]);
  await limit('');
  expect([await find(''), archive.log]).toEqual([[], []]);
});
