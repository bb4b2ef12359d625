import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { checkMarks } from '../practice/scans.ts';
import { mountViewers, tiledScan, wholeScan } from '../practice/viewers.ts';
import { sleep } from '../rig/until.ts';

export const HOST = 'registers.archive.test';
const SITE = `https://${HOST}`;
const CENSUS = `${SITE}/census/1921`;
const pageOf = { 40: `${SITE}/viewer/img/40`, 41: `${SITE}/viewer/osd/41` };

/**
 * The product's main job, step by step. `tell.step` and `tell.say` narrate; `tell.holds` states a
 * claim and ends the story if it is false. Gives the saved images.
 */
export async function tellStory(stage, tell, { watched }) {
  const { archive, computer, agent } = stage;
  const asAgent = async (...args) => {
    tell.say(`$ strom ${args.join(' ')}`);
    return (await computer.agent(...args)).json;
  };
  const save = (image) => asAgent('media', 'save', 'T1', '--image', String(image), '--at', pageOf[image]);
  const pause = () => sleep(watched ? 2500 : 0);

  mountViewers(archive);
  storeOwnArchive(stage.machine, {
    host: HOST,
    name: 'Practice archive',
    archive: 'practice',
    tier: 'restricted',
    browserOnly: true,
    forbiddenPaths: ['/census/'],
  });

  tell.step('A task needs two images of a parish register');
  await computer.startResearch('Practice research');
  await computer.ok('repo', 'add', 'Practice archive', '--url', SITE);
  await computer.ok('recordset', 'add', 'Baptisms 1840-1870', '--repo', 'R1');
  await computer.ok('task', 'add', 'Find the baptism of 1852', '--where', 'B1');
  const waiting = await asAgent('task', 'wait', 'T1', '--images', 'B1:40-41');
  tell.holds(waiting.state === 'waiting', 'The task waits for images 40 and 41.');

  tell.step('Without your permission, the agent is refused');
  const refused = await save(40);
  tell.holds(refused.code === 'needs-permission', `strom says: ${refused.message}`);
  await agent.run(() => chrome.tabs.onActivated.addListener(({ tabId }) => (globalThis.lastInFront = tabId)));
  const tab = await agent.open(pageOf[40]);
  tell.holds(
    (await agent.text(tab)).includes('needs-permission'),
    "The agent's tab shows the reason in place of the page.",
  );
  tell.holds(archive.requests(HOST).length === 0, 'The archive has had no request.');
  await pause();

  tell.step('You give permission, in a window that the agent cannot reach');
  const asked = asAgent('allow', 'archive', HOST, '--way', 'browser');
  await pause();
  await pause();
  await stage.answer('yes');
  tell.holds(
    (await asked).status !== 'error',
    'The demo has clicked the button for you, and the permission is stored.',
  );
  await asAgent('task', 'wait', 'T1', '--images', 'B1:40-41');

  tell.step('A forbidden path stays closed, whatever the permission');
  await agent.open(CENSUS, tab);
  tell.holds(
    (await agent.text(tab)).includes('forbidden-path'),
    `The agent tried ${CENSUS} and was refused.`,
  );
  tell.holds(archive.requests(HOST, /census/).length === 0, 'The request never reached the server.');
  await pause();

  tell.step('A whole image is saved from the viewer, byte for byte');
  await agent.open(pageOf[40], tab);
  const whole = await save(40);
  const served = createHash('sha256')
    .update(await wholeScan(40).jpeg())
    .digest('hex');
  tell.holds(
    whole.sha256 === served,
    whole.message ?? `Its SHA-256 is that of the archive's file: ${served.slice(0, 16)}…`,
  );

  tell.step('The next page waits its turn');
  await agent.open(pageOf[41], tab);
  const [first, second] = archive.requests(HOST, /^\/viewer\//);
  const gap = (second.time - first.time) / 1000;
  tell.holds(gap >= 10, `By the archive's own log, the two pages came ${gap.toFixed(1)} s apart.`);

  tell.step('A tiled image is gathered through the viewer and stitched');
  const tiled = await save(41);
  tell.holds(tiled.path !== undefined, tiled.message ?? `It has ${tiled.width} × ${tiled.height} pixels.`);
  const { marks, wrong } = await checkMarks(readFileSync(tiled.path), tiledScan(41));
  tell.holds(
    marks > 0 && wrong.length === 0,
    `Of its ${marks} test marks, ${marks - wrong.length} are in their place.`,
  );

  tell.holds(
    !(await agent.tab(tab)).active && (await agent.run('globalThis.lastInFront')) !== tab,
    "The agent's tab was never in front: you could have gone on working in yours.",
  );

  tell.step('The task returns by itself');
  const task = await computer.ok('task', 'show', 'T1');
  tell.holds(task.state === 'open', `It is open again, with the note: ${task.notes.at(-1)?.text}`);
  return [whole, tiled];
}
