import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { changeWebAccess } from '../../native-host/web/access.ts';
import { fetchPage } from '../../native-host/web/fetch.ts';
import { StromError } from '../../protocol/errors.ts';
import { testClock } from './test-clock.ts';

export const PUBLIC_IP = '93.184.216.34';

/**
 * A research in this process, for one test. Its clock is the test's, and so is its network: `names`
 * says what a name resolves to, and whatever address is dialled, the socket goes to the practice
 * archive on loopback. `dialled` is what a real network would have been asked for.
 */
export function webDesk(archive) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'strom-web-')));
  const clock = testClock();
  const machine = new Machine(join(dir, 'data'), clock);
  const research = Research.create(machine, join(dir, 'Family'), 'Family');
  archive.log.length = 0;
  onTestFinished(() => {
    research.db.close();
    machine.db.close();
    rmSync(dir, { recursive: true, force: true });
  });

  const network = {
    async resolve(host) {
      const answer = desk.names[host] ?? [PUBLIC_IP];
      return typeof answer === 'function' ? answer() : answer;
    },
    connect(options, callback) {
      desk.dialled.push(options.hostname);
      const socket = connect(archive.httpPort, '127.0.0.1', () => callback(null, socket));
    },
  };
  const desk = {
    dir,
    clock,
    machine,
    research,
    names: {},
    dialled: [],
    /** What the human was asked, and what they answer. */
    asked: [],
    agrees: false,
    async confirm(changes) {
      desk.asked.push(...changes);
      if (!desk.agrees) throw new StromError('declined', 'No.', '');
    },
    caller: (requester = {}, signal = undefined) => ({
      machine,
      env: {},
      cwd: dir,
      requester: () => ({
        machine,
        env: {},
        network,
        researchDir: research.dir,
        web: research.web,
        ...requester,
      }),
      research: () => research,
      researchIfAny: () => research,
      confirm: desk.confirm,
      progress: () => {},
      signal,
    }),
    fetch: (url, to = undefined) => fetchPage(desk.caller(), url, to),
    humanSets: (wish) =>
      changeWebAccess({ ...desk.caller(), presence: 'human', confirm: async () => {} }, wish),
    agentSets: (wish) => changeWebAccess({ ...desk.caller(), presence: 'agent' }, wish),
    /** Every file below a folder of the research. */
    files: (folder = 'web') =>
      readdirSync(research.path(folder), { recursive: true, withFileTypes: true })
        .filter((entry) => !entry.isDirectory())
        .map((entry) => relative(research.path(folder), join(entry.parentPath, entry.name)))
        .sort(),
    /** The paths that reached a host, robots.txt aside. */
    reached: (host) => archive.requests(host, /^(?!\/robots\.txt)/).map((entry) => entry.path),
  };
  return desk;
}

/** The code with which the work fails, or `done`. */
export const codeOf = (work) =>
  work.then(
    () => 'done',
    (error) => error.code ?? String(error),
  );

export const answer =
  (type, body, { status = 200, headers = {} } = {}) =>
  (request, response) =>
    response.writeHead(status, { ...(type && { 'content-type': type }), ...headers }).end(body);

export const redirectTo = (location) => answer(null, '', { status: 302, headers: { location } });
