import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { judgeStored } from '../../native-host/admission/judge.ts';
import { profileAt } from '../../native-host/admission/knowledge.ts';
import { readRobots } from '../../native-host/admission/robots-file.ts';
import { Machine, MACHINE_FILE } from '../../native-host/store/machine.ts';
import { robotsAreDue, robotsCopies, storeRobots } from '../../native-host/store/robots-copies.ts';
import { parseAddress } from '../../policy/address.ts';

const allow = (pattern) => ({ allow: true, pattern });
const disallow = (pattern) => ({ allow: false, pattern });

/** The store of format 1, with copies of robots.txt as that format kept them, read just now. */
function upgraded(copies) {
  const home = mkdtempSync(join(tmpdir(), 'strom-upgrade-'));
  cpSync(new URL('../fixtures/format-1/data', import.meta.url), home, { recursive: true });
  const old = new Libsql(join(home, MACHINE_FILE));
  old.exec('DELETE FROM clock');
  for (const [origin, copy] of Object.entries(copies)) {
    const rules = { closesSite: false, namesAiAgent: false, crawlDelaySeconds: 0, pathRules: [], ...copy };
    const row = [new URL(origin).host, origin, JSON.stringify(rules), Date.now()];
    old.prepare('INSERT INTO robots VALUES (?, ?, ?, ?)').run(row);
  }
  old.close();
  const machine = new Machine(home);
  onTestFinished(() => {
    machine.db.close();
    rmSync(home, { recursive: true });
  });
  return { machine, env: {} };
}

test('rules of format 1 become what reading their file gives now, and stay in force', () => {
  const requester = upgraded({
    'https://a.example': {
      namesAiAgent: true,
      pathRules: [
        [disallow('/secret/'), allow('/secret/open$'), disallow('/kn%C4%9B%C5%BE%C3%AD'), disallow('/a$b')],
        [disallow('/*.pdf$')],
      ],
    },
    'https://b.example': { closesSite: true },
  });
  const file =
    'User-agent: *\nDisallow: /secret/\nAllow: /secret/open$\nDisallow: /kněží\nDisallow: /a$b\n' +
    'User-agent: ClaudeBot\nDisallow: /*.pdf$';
  expect(robotsCopies(requester.machine, 'a.example')).toEqual([readRobots(Buffer.from(file))]);

  const code = (url) => judgeStored(requester, { url, way: 'fetch' }).code;
  for (const path of ['/%73ecret/1', '/secret/open/1', '/kněží', '/a$b', '/b/1.pdf'])
    expect(code(`https://a.example${path}`), path).toBe('robots-path');
  expect(code('https://a.example/secret/open')).toBe('ok');
  expect(code('https://b.example/')).toBe('browser-only');
  expect(robotsAreDue(requester.machine, parseAddress('a.example'))).toBe(false);
});

test("a delay of format 1, which may be another crawler's, binds until the file has been read again", () => {
  const slow = { crawlDelaySeconds: 300, pathRules: [[disallow('/admin')]] };
  const requester = upgraded({ 'https://a.example': slow, 'http://a.example': slow });
  const site = parseAddress('a.example');
  expect(robotsAreDue(requester.machine, site)).toBe(true);

  storeRobots(requester.machine, site, undefined);
  expect(profileAt(requester, site).pace.seconds).toBe(300);
  expect(judgeStored(requester, { url: 'a.example/admin', way: 'fetch' }).code).toBe('robots-path');

  const file = 'User-agent: slowbot\nCrawl-delay: 300\n\nUser-agent: *\nDisallow: /admin';
  storeRobots(requester.machine, site, readRobots(Buffer.from(file)));
  expect(profileAt(requester, site).pace.seconds).toBe(0);
});
