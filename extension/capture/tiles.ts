import { parseAddress } from '../../policy/address.ts';
import { exceeds, planTiles } from '../../policy/detail.ts';
import type { Detail, PlanRefusal, TilePlan } from '../../policy/detail.ts';
import type { CaptureOrder, Tiling } from '../../protocol/capture.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { sleep } from '../platform/sleep.ts';
import { failureOf, pictureOf } from './answers.ts';
import { isAnswered } from './requests.ts';
import type { PageRequest } from './requests.ts';
import type { PagePicture } from './probe/reports.ts';
import type { TabSave } from './tab-save.ts';
import type { TilePace } from './tile-pace.ts';

interface TileJob {
  save: TabSave;
  order: CaptureOrder;
  picture: PagePicture;
  pace: TilePace;
  /** Throws once the viewer has left the scan. */
  stillShown(): void;
}

interface Limit {
  host: string;
  highestDetail: Detail;
}

/** The tiles may come from a site with a permission of its own, and the stricter of the two holds. */
async function limitFor({ save, order }: TileJob, tileUrl: string): Promise<Limit> {
  const highestDetail = await save.highestDetailAt(tileUrl);
  return exceeds(order.highestDetail, highestDetail)
    ? { host: parseAddress(tileUrl)?.host ?? '', highestDetail }
    : { host: save.host, highestDetail: order.highestDetail };
}

function refusalOf(plan: PlanRefusal, { host, highestDetail }: Limit, wanted: Detail): StromError {
  switch (plan.refused) {
    case 'bad-region':
      return refuse.badRegion(plan.size);
    case 'too-large':
      return refuse.tooManyPixels(plan.size);
    case 'detail-not-permitted':
      return refuse.detailNotPermitted(host, highestDetail, wanted);
    case 'region-too-large':
      return refuse.regionTooLarge(plan.tiles, plan.permitted);
  }
}

/** How a tile has fared. Only a server's error from before this save is worth asking again. */
function outcomeOf({ tab, began }: TabSave, url: string): PageRequest | undefined {
  const request = tab.requests.outcomeOf(url);
  if (!request || request.state === 'pending' || isAnswered(request) || request.lastHeard >= began)
    return request;
  return request.status === 401 || request.status === 403 ? request : undefined;
}

/** Waits for a tile. If the viewer has not asked for it yet, `load` makes it, at the pace. */
async function awaitTile(job: TileJob, url: string, load: () => Promise<unknown>): Promise<PageRequest> {
  const { save, pace } = job;
  let started: number | undefined;
  save.timeout.renew();
  for (;;) {
    job.stillShown();
    const request = outcomeOf(save, url);
    if (request && request.state !== 'pending') {
      if (started !== undefined) pace.note(started, request.lastHeard);
      return request;
    }
    if (save.timeout.isOver) throw refuse.incomplete();
    if (request || started !== undefined) {
      await save.pause(10);
      continue;
    }
    await save.judge([url]);
    await sleep(pace.waitAt(performance.now()));
    await save.untilPainted();
    if (outcomeOf(save, url)) continue;
    job.stillShown();
    save.checkGuard();
    started = performance.now();
    await load();
  }
}

/** Viewers say "loaded" with tiles missing, so each cell of the grid is accounted for. */
async function checkBeforeLoading(
  { save, order }: TileJob,
  { cells }: TilePlan,
  urls: string[],
): Promise<void> {
  // Tiles that share an address differ only in what is posted, and cannot be told apart.
  if (new Set(urls).size !== cells.length) throw refuse.unknownViewer();
  const known = urls.map((url) => outcomeOf(save, url));
  const failed = known.find((request) => request && request.state !== 'pending' && !isAnswered(request));
  if (failed) throw await failureOf(save, failed, 'tile');
  if (order.detail === 'shown' && known.includes(undefined)) throw refuse.partlyShown();
}

/** Hands over the tiles of the ordered level, row by row. */
export async function takeTiles(job: TileJob): Promise<{ imageUrl: string; tiling: Tiling }> {
  const { save, order, picture } = job;
  const { tab } = save;
  const { frame } = tab;
  if (!frame) throw refuse.pagedOn();
  const { levels, shown } = await tab.ask(frame, 'tiling', picture.key);
  const [someTile = ''] = await tab.ask(frame, 'tileUrls', picture.key, shown, [{ column: 0, row: 0 }]);
  const limit = await limitFor(job, someTile);
  const plan = planTiles({ ...order, highestDetail: limit.highestDetail }, levels, shown);
  if ('refused' in plan) throw refusalOf(plan, limit, order.detail);

  const { cells, levelIndex } = plan;
  const urls = await tab.ask(frame, 'tileUrls', picture.key, levelIndex, cells);
  await checkBeforeLoading(job, plan, urls);
  for (const [index, url] of urls.entries()) {
    await save.advance('tiles', index, urls.length);
    const request = await awaitTile(job, url, () =>
      tab.ask(frame, 'loadTile', picture.key, levelIndex, cells[index]),
    );
    await save.sendBytes(index, await pictureOf(save, request, 'tile'));
  }
  const { level, original, area } = plan;
  return { imageUrl: urls[0] ?? '', tiling: { level, levelIndex, levels: levels.length, original, area } };
}
