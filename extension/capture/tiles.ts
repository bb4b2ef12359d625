import { parseAddress } from '../../policy/address.ts';
import { exceeds, planTiles } from '../../policy/detail.ts';
import type { Detail, PlanRefusal, TilePlan } from '../../policy/detail.ts';
import type { CaptureOrder, Tiling } from '../../protocol/capture.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { sleep } from '../sleep.ts';
import { failureOf, pictureOf } from './answers.ts';
import { isAnswered } from './requests.ts';
import type { PageRequest } from './requests.ts';
import type { Sight } from './sight.ts';
import type { Sitting } from './sitting.ts';
import type { TilePace } from './tile-pace.ts';

interface TileJob {
  sitting: Sitting;
  order: CaptureOrder;
  sight: Sight;
  pace: TilePace;
  /** Throws once the viewer has left the scan. */
  stillShown(): void;
}

interface Limit {
  host: string;
  highestDetail: Detail;
}

/** The tiles may come from a site with a permission of its own, and the stricter of the two holds. */
async function limitFor({ sitting, order }: TileJob, tileUrl: string): Promise<Limit> {
  const highestDetail = await sitting.highestDetailAt(tileUrl);
  return exceeds(order.highestDetail, highestDetail)
    ? { host: parseAddress(tileUrl)?.host ?? '', highestDetail }
    : { host: sitting.host, highestDetail: order.highestDetail };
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
function outcomeOf({ tab, began }: Sitting, url: string): PageRequest | undefined {
  const request = tab.requests.outcomeOf(url);
  if (!request || request.state === 'pending' || isAnswered(request) || request.lastHeard >= began)
    return request;
  return request.status === 401 || request.status === 403 ? request : undefined;
}

/** Waits for a tile. If the viewer has not asked for it yet, `load` makes it, at the pace. */
async function awaitTile(job: TileJob, url: string, load: () => Promise<unknown>): Promise<PageRequest> {
  const { sitting, pace } = job;
  let started: number | undefined;
  sitting.patience.renew();
  for (;;) {
    job.stillShown();
    const request = outcomeOf(sitting, url);
    if (request && request.state !== 'pending') {
      if (started !== undefined) pace.note(started, request.lastHeard);
      return request;
    }
    if (sitting.patience.isOver) throw refuse.incomplete();
    if (request || started !== undefined) {
      await sitting.pause(10);
      continue;
    }
    await sitting.judge([url]);
    await sleep(pace.waitAt(performance.now()));
    await sitting.look();
    if (outcomeOf(sitting, url)) continue;
    job.stillShown();
    sitting.heedGuard();
    started = performance.now();
    await load();
  }
}

/** Viewers say "loaded" with tiles missing, so each cell of the grid is accounted for. */
async function checkBeforeLoading(
  { sitting, order }: TileJob,
  { cells }: TilePlan,
  urls: string[],
): Promise<void> {
  // Tiles that share an address differ only in what is posted, and cannot be told apart.
  if (new Set(urls).size !== cells.length) throw refuse.unknownViewer();
  const known = urls.map((url) => outcomeOf(sitting, url));
  const failed = known.find((request) => request && request.state !== 'pending' && !isAnswered(request));
  if (failed) throw await failureOf(sitting, failed, 'tile');
  if (order.detail === 'shown' && known.includes(undefined)) throw refuse.partlyShown();
}

/** Hands over the tiles of the ordered level, row by row. */
export async function takeTiles(job: TileJob): Promise<{ imageUrl: string; tiling: Tiling }> {
  const { sitting, order, sight } = job;
  const { tab } = sitting;
  const { frame } = tab;
  if (!frame) throw refuse.pagedOn();
  const { levels, shown } = await tab.ask(frame, 'tiling', sight.key);
  const [someTile = ''] = await tab.ask(frame, 'tileUrls', sight.key, shown, [{ column: 0, row: 0 }]);
  const limit = await limitFor(job, someTile);
  const plan = planTiles({ ...order, highestDetail: limit.highestDetail }, levels, shown);
  if ('refused' in plan) throw refusalOf(plan, limit, order.detail);

  const { cells, levelIndex } = plan;
  const urls = await tab.ask(frame, 'tileUrls', sight.key, levelIndex, cells);
  await checkBeforeLoading(job, plan, urls);
  for (const [index, url] of urls.entries()) {
    await sitting.advance('tiles', index, urls.length);
    const request = await awaitTile(job, url, () =>
      tab.ask(frame, 'loadTile', sight.key, levelIndex, cells[index]),
    );
    await sitting.hand(index, await pictureOf(sitting, request, 'tile'));
  }
  const { level, original, area } = plan;
  return { imageUrl: urls[0] ?? '', tiling: { level, levelIndex, levels: levels.length, original, area } };
}
