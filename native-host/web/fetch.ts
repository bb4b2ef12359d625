import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import type { Tier } from '../../policy/tier.ts';
import { StromError } from '../../protocol/errors.ts';
import { judgeStored } from '../admission/judge.ts';
import { proxyRefusal } from '../admission/proxies.ts';
import { recordRefusal } from '../store/ledger.ts';
import { charsetOf, contentKindOf, mediaTypeOf } from './content-kind.ts';
import type { ContentKind } from './content-kind.ts';
import type { Caller } from '../research/caller.ts';
import { stopIfCancelled } from '../net/failures.ts';
import { realFolder, requireWritable } from './folders.ts';
import { guardedGet } from '../admission/guarded-get.ts';
import type { Answered } from '../admission/guarded-get.ts';
import { readableText, storeText } from './readable-text.ts';
import { receiveFile, unfinishedFileIn } from '../net/receive.ts';
import { holdsScans } from './packed-scans.ts';
import { placeFor, storedNames } from './stored-path.ts';
import { transcribe } from './transcriber.ts';

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

interface Page {
  /** Where the redirects ended. */
  url: string;
  path: string;
  /** The same as UTF-8 text, where there is any. */
  textPath: string | null;
  title: string | null;
  type: string;
  bytes: number;
  sha256: string;
  tier: Tier;
  code?: 'unknown-encoding';
  note: Advice | null;
  advice: Advice;
}

function refuseImage(caller: Caller, { address, verdict }: Answered, what = 'was an image'): void {
  if (verdict.tier === 'allowed') return;
  const requester = caller.requester();
  const judged = judgeStored(requester, { url: address.href, way: 'fetch', image: true, uncounted: true });
  recordRefusal(requester.machine, { ...judged, code: 'image-by-fetch' }, requester.session);
  throw new StromError(
    'image-by-fetch',
    `The answer ${what}, and was dropped. ${judged.reason}`,
    judged.advice,
  );
}

function encodingNote(path: string): Advice {
  const cause =
    'The page is stored, but has no text (unknown-encoding): it is not UTF-8, and its server names no other encoding. ' +
    'Czech, Slovak and Polish pages mostly use windows-1250 or iso-8859-2, and western ones windows-1252.';
  return tell`${cause} Name it: ${step('web.text', { path, encoding: 'windows-1250' })}`;
}

/** Fetches one address into `web/`, or the folder `to`. An earlier copy gives way only to a whole, good answer. */
export async function fetchPage(caller: Caller, url: string, to?: string): Promise<Page> {
  const folder = to ?? caller.researchIfAny()?.path('web');
  if (folder === undefined) {
    const hint = 'Go to its folder or give --research DIR; with no research, name a folder: --to DIR';
    throw new StromError('no-research', 'There is no research in this folder or above it.', hint);
  }
  const proxied = proxyRefusal(caller.requester(), url, 'fetch');
  if (proxied) throw proxied;
  const base = realFolder(folder);
  const agreed: string[] = [];
  await requireWritable(caller, base, agreed);
  const file = unfinishedFileIn(base);

  const answered = await guardedGet(caller, url, { way: 'fetch', kind: 'page', accept: ACCEPT });
  const { address, reply, verdict } = answered;
  const contentType = reply.header('content-type');
  const found: { kind: ContentKind } = { kind: 'other' };
  const inspect = (start: Buffer): void => {
    found.kind = contentKindOf(contentType, start);
    if (found.kind === 'image') refuseImage(caller, answered);
  };
  try {
    const { bytes, sha256 } = await receiveFile(answered, file, { inspect });
    if (verdict.tier !== 'allowed' && (await holdsScans(file, found.kind)))
      refuseImage(caller, answered, 'held scans');
    const encoding = charsetOf(contentType);
    let reading = await readableText({ file, bytes, kind: found.kind, encoding, address });
    if (reading.garbled) reading = { garbled: true };
    // The address may name a folder below, with settings of its own, and in any case of letters.
    await requireWritable(caller, realFolder(join(base, ...storedNames(address))), agreed);
    stopIfCancelled(caller.signal);
    const path = placeFor(base, address);
    renameSync(file, path);
    if (found.kind === 'recording') reading = await transcribe(caller.requester(), path, caller.signal);
    return {
      url: address.href,
      path,
      textPath: storeText(path, reading.text),
      title: reading.title === '' ? null : (reading.title ?? null),
      type: mediaTypeOf(contentType),
      bytes,
      sha256,
      tier: verdict.tier,
      ...(reading.garbled && { code: 'unknown-encoding' }),
      note: reading.garbled ? encodingNote(path) : (reading.note ?? null),
      advice: verdict.advice,
    };
  } finally {
    rmSync(file, { force: true });
  }
}
