import { mkdirSync, readFileSync } from 'node:fs';
import { shellWord } from '../../../../policy/words.ts';
import { StromError } from '../../../../protocol/errors.ts';
import type { Handlers } from '../../../../protocol/rpc.ts';
import type { WAITING_METHODS } from '../../../../protocol/waiting-methods.ts';
import { intakeInChild } from '../../../scans/intake/intake-process.ts';
import { answerWait, shownWait } from '../../../research/answers.ts';
import { citationOf } from '../../../research/citation.ts';
import { CHECK_PASSED, endsWithCheck, returnAfterCheck } from '../../../research/human-checks.ts';
import { formatId, parseId } from '../../../research/ids.ts';
import { getImage, heldImage, thumbnailPath } from '../../../research/images.ts';
import { typedText } from '../../../research/input.ts';
import { inResearch, visitResearches } from '../../../research/visits.ts';
import type { Research } from '../../../research/research.ts';
import { countWaits, endWait } from '../../../research/waits.ts';
import { whatWaits } from '../../../operations/what-waits.ts';
import type { PageRequester } from './page-scene.ts';
import { chatWords, openInTerminal, openOnDesktop } from './waiting-desktop.ts';
import { sliceOf } from './waiting-list.ts';
import { proposalsFor } from './waiting-proposals.ts';
import { uploadHandlers } from './waiting-uploads.ts';

/** So many of these fit in one message to the browser. */
const LARGEST_THUMBNAIL = 24_000;

function thumbnailOf(research: Research, book: number, number: string): [string, string][] {
  const image = heldImage(research, book, number);
  try {
    const bytes = image && readFileSync(research.path(thumbnailPath(image.sha256)));
    return bytes && bytes.length <= LARGEST_THUMBNAIL ? [[number, bytes.toString('base64')]] : [];
  } catch {
    // The chip does without its picture.
    return [];
  }
}

export function waitingHandlers(requester: PageRequester): Handlers<typeof WAITING_METHODS> {
  const { machine, env } = requester;
  return {
    ...uploadHandlers(requester),
    'waiting.count': async () =>
      (await visitResearches(machine, countWaits)).results.reduce((sum, count) => sum + count, 0),
    'waiting.list': async (wanted) => sliceOf(machine, await whatWaits(requester), wanted),
    'waiting.thumbnails': ({ research: dir, recordset, numbers }) =>
      inResearch(machine, dir, (research) =>
        Object.fromEntries(
          numbers.flatMap((number) => thumbnailOf(research, parseId('B', recordset), number)),
        ),
      ),
    'waiting.cite': ({ research: dir, recordset, number, language }) =>
      inResearch(
        machine,
        dir,
        (research) =>
          citationOf(research, getImage(research, parseId('B', recordset), number), language).text,
      ),

    async 'waiting.answer'({ answer, ...shown }) {
      await inResearch(machine, shown.research, (research) => {
        const wait = shownWait(research, shown);
        if (answer === null && endsWithCheck(research, wait)) {
          endWait(research, wait, 'page', CHECK_PASSED);
          return;
        }
        if (wait.kind === 'check') {
          const hint = `Type: strom task wake ${shown.task} --answer "<what you saw>"`;
          throw new StromError('terminal-only', 'A page check is answered in the terminal.', hint);
        }
        answerWait(research, wait, answer === null ? null : typedText(answer, 'answer'), 'page');
      });
      await requester.changed('waiting');
      return null;
    },
    async 'waiting.checkPassed'({ url }) {
      await returnAfterCheck(machine, url);
      await requester.changed('waiting');
      return null;
    },
    async 'waiting.openFolder'(shown) {
      const folder = await inResearch(machine, shown.research, (research) =>
        research.path(shownWait(research, shown).folder ?? ''),
      );
      mkdirSync(folder, { recursive: true });
      return { opened: await openOnDesktop(env, folder) };
    },
    async 'waiting.discuss'({ research: dir, task }) {
      const words = chatWords(dir, formatId('T', parseId('T', task)));
      return {
        opened: await openInTerminal(env, dir, words),
        command: `strom-guard ${words.map(shellWord).join(' ')}`,
      };
    },

    'waiting.download.propose': (download) => proposalsFor(requester, download),
    async 'waiting.download.file'(order) {
      const filed = await intakeInChild(env, order.research, order);
      await requester.changed('waiting');
      return filed;
    },
  };
}
