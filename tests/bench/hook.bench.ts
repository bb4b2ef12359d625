import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import shipped from '../../assets/archives.json';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { scratchComputer, STROM } from '../rig/computer.ts';
import { before, CHROME } from '../rig/hook-events.ts';
import { compare, report, timeOf } from './figures.ts';
import { readRobots } from '../../native-host/admission/robots-file.ts';
import { storeRobots } from '../../native-host/store/robots-copies.ts';
import { parseAddress } from '../../policy/address.ts';

const ROUNDS = 41;
const LISTED = 'https://www.archives.cz/web/';

const node = ({ env, cwd }, args, input = '') =>
  execFileSync(process.execPath, args, { env, cwd, input, encoding: 'utf8' });

/** Each round is a new session, so that no call waits for a slot. */
function hookCall(computer, tool, input, refused = false) {
  return (round) => {
    const event = before(tool, typeof input === 'function' ? input(round) : input, {
      cwd: computer.cwd,
      session_id: `session ${round}`,
    });
    expect(node(computer, [STROM, 'hook'], JSON.stringify(event)).includes('"deny"')).toBe(refused);
  };
}

/** A million requests over the last year, in the ledger and in the log, a fifth of them to the site that is measured. */
function fill(computer) {
  const machine = new Machine(computer.home);
  machine.db.transaction(() => {
    machine.db.run(
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000)
       INSERT INTO ledger (site, at, wall, state, gap, way, kind, url, session)
       SELECT iif(n % 5, 'site-' || (n % 500) || '.example', 'www.archives.cz'), ? - 30000 * (1000001 - n), 0,
         'sent', 0, 'fetch', 'page', 'https://site.example/book/' || n, 'old ' || (n / 30) FROM numbers`,
      machine.stamp(),
    );
    machine.db.run(
      `INSERT INTO request_groups (id, site, day, key, wall, way, kind, url)
       SELECT id / 20, site, '', id, at, way, kind, url FROM ledger WHERE id % 20 = 0 OR id = 1`,
    );
    machine.db.run(
      `INSERT INTO requests (site, wall, key, part_of, method, url, status, cause, evidence, session)
       SELECT site, at, id, id / 20, 'GET', url, 200, 'page', 'seen', session FROM ledger`,
    );
    for (let copy = 1; copy < 10; copy++) {
      for (const { host, name, archive, tier, forbiddenPaths, terms } of shipped.entries) {
        storeOwnArchive(machine, {
          host: `${host}.copy-${copy}.example`,
          name,
          archive,
          tier,
          forbiddenPaths,
          terms,
        });
      }
    }
  });
  machine.db.close();
}

test('a hook call against node -e 0, and with a large store', async () => {
  const [small, large] = [scratchComputer(), scratchComputer()];
  for (const computer of [small, large]) await computer.startResearch();
  fill(large);
  const calls = {
    'a fetch from a listed archive': hookCall(small, 'WebFetch', { url: LISTED }),
    'a fetch from an unlisted site': hookCall(small, 'WebFetch', { url: 'https://www.parish.example/1' }),
    'the first fetch from an unlisted host, robots.txt aside': hookCall(small, 'WebFetch', (round) => ({
      url: `https://www.parish-${round}.example/1`,
    })),
    'a refused fetch': hookCall(small, 'WebFetch', { url: 'https://familysearch.org/' }, true),
    'a browser open': hookCall(small, `${CHROME}navigate`, { tabId: 1, url: LISTED }),
    'a shell command': hookCall(small, 'Bash', { command: 'git status | head' }),
    'a shell command that needs the parser': hookCall(small, 'Bash', {
      command: 'git commit -m "$(date) notes"',
    }),
  };
  const shellCalls = {
    'a shell command': 'git status | head',
    'a shell command that names an address': `git commit -m "Read ${LISTED}"`,
    'a shell command that asks an archive': `curl -s ${LISTED}`,
  };
  const withLargeLog = Object.fromEntries(
    Object.entries(shellCalls).map(([name, command]) => [
      `${name}, with a log of a million rows`,
      hookCall(large, 'Bash', { command }),
    ]),
  );
  const jobs = {
    ...calls,
    node: () => node(small, ['-e', '0']),
    large: hookCall(large, 'WebFetch', { url: LISTED }),
    ...withLargeLog,
  };
  const times = await compare(jobs, ROUNDS);

  const basis = (name, other) => `${times[name].toFixed(0)} ms against ${times[other].toFixed(0)} ms`;
  for (const name of Object.keys({ ...calls, ...withLargeLog })) {
    report({
      what: `hook, ${name} / node -e 0`,
      value: times[name] / times.node,
      atMost: name in withLargeLog ? 1.7 : 2,
      basis: basis(name, 'node'),
    });
  }
  const [plain] = Object.keys(calls);
  const what = 'hook, a million ledger rows and ten times the list / an empty store';
  report({ what, value: times.large / times[plain], atMost: 1.1, basis: basis('large', plain) });
  for (const computer of [small, large]) computer.remove();
});

test('a hook call on a site whose robots.txt is as large as is read', async () => {
  const computer = scratchComputer();
  await computer.startResearch();
  const rules = Array.from({ length: 20_000 }, (_, book) => `Disallow: /b${book}/*.pdf\n`).join('');
  const machine = new Machine(computer.home);
  storeRobots(machine, parseAddress('large.example'), readRobots(Buffer.from(`User-agent: *\n${rules}`)));
  machine.db.close();
  const open = (host) => hookCall(computer, `${CHROME}navigate`, { tabId: 1, url: `https://${host}/b77/1` });
  const { large, none } = await compare({ large: open('large.example'), none: open('none.example') }, ROUNDS);
  const basis = `${large.toFixed(0)} ms against ${none.toFixed(0)} ms`;
  report({ what: 'hook, 20,000 rules of robots.txt / none', value: large / none, atMost: 1.15, basis });
  computer.remove();
});

test('a hostile robots.txt gets its answer', async () => {
  const computer = scratchComputer();
  const files = {
    '50 MB': [`User-agent: *\n${'Disallow: /*a*b*c$\n'.repeat(2_700_000)}`, 'ok'],
    'an HTML page': [`<!doctype html>${'<p>user-agent'.repeat(50_000)}`, 'ok'],
    '1,000 stars': [`User-agent: *\nDisallow: /${'*a'.repeat(1000)}`, 'robots-path'],
  };
  for (const [name, [text, code]] of Object.entries(files)) {
    const file = join(computer.dir, 'robots.txt');
    writeFileSync(file, text);
    const check = () =>
      computer.ok('net', 'web', '--check', `parish.example/${'a'.repeat(2000)}`, '--robots', file);
    const ms = await timeOf(async () => expect((await check()).code).toBe(code));
    report({ what: `net web --check with a robots.txt of ${name}`, value: ms / 1000, atMost: 2, unit: 's' });
  }
  computer.remove();
});
