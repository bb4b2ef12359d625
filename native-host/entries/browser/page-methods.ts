import { mkdirSync } from 'node:fs';
import type * as z from 'zod';
import { shellWord } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';
import type { HUMAN_METHODS } from '../../../protocol/human-methods.ts';
import type { Handlers } from '../../../protocol/rpc.ts';
import { hasAgentExtension } from '../../install/agent-extension.ts';
import { researchAdvice } from '../../install/browser-advice.ts';
import answerWait from '../../operations/answer-wait.ts';
import citeImage from '../../operations/cite-image.ts';
import configureWeb from '../../operations/configure-web.ts';
import confirmImages from '../../operations/confirm-images.ts';
import countWaits from '../../operations/count-waits.ts';
import findArchives from '../../operations/find-archives.ts';
import limitSite from '../../operations/limit-site.ts';
import listConnections from '../../operations/list-connections.ts';
import listWaits from '../../operations/list-waits.ts';
import { runOperation } from '../../operations/operation.ts';
import type { Operation } from '../../operations/operation.ts';
import permitArchive from '../../operations/permit-archive.ts';
import proposePlaces from '../../operations/propose-places.ts';
import rejectImage from '../../operations/reject-image.ts';
import removeConnection from '../../operations/remove-connection.ts';
import saveSettings from '../../operations/save-settings.ts';
import saveWebForm from '../../operations/save-web-form.ts';
import { typedSettingKey } from '../../operations/settings.ts';
import showSite from '../../operations/show-site.ts';
import { chatWords, openInTerminal, openOnDesktop } from '../../platform/desktop.ts';
import { shownWait } from '../../research/answers.ts';
import { asCaller } from '../../research/caller.ts';
import type { CallerFacts } from '../../research/caller.ts';
import { imageToJudge } from '../../research/confirmation.ts';
import { returnAfterCheck } from '../../research/human-checks.ts';
import { formatId, parseId } from '../../research/ids.ts';
import type { Research } from '../../research/research.ts';
import { inResearch, visitResearches } from '../../research/visits.ts';
import { parseLimit, parseSeconds, readSetting, SETTINGS } from '../../store/settings.ts';
import { knownResearches } from '../../store/research-records.ts';
import { webSettingsOf } from '../../web/access.ts';
import { freeConnectionId, storeConnection } from '../../web/search-connections.ts';
import { activeSites, activityBefore } from './activity-pages.ts';
import type { BrowserHost } from './browser-host.ts';
import { fileForPage, previewInChild } from './intake-process.ts';
import { thumbnailOf } from './thumbnails.ts';
import { uploadHandlers } from './uploads.ts';
import { sliceOf } from './waiting-slice.ts';

/** All that the extension's own pages can ask. */
export function pageMethods(host: BrowserHost): Handlers<typeof HUMAN_METHODS> {
  const { machine, env } = host;
  const human: CallerFacts = {
    machine,
    env,
    cwd: machine.home,
    researchDir: null,
    presence: 'human',
    // Only the human can act on these pages, and has just done so.
    ask: () => Promise.resolve({ agreed: true }),
    changed: () => host.changed('waiting'),
  };

  function perform<Input extends z.ZodObject, Result>(
    operation: Operation<Input, Result>,
    input: z.input<Input>,
    dir?: string,
  ): Promise<Result> {
    const work = (research?: Research): Promise<Result> =>
      asCaller({ ...human, research }, (caller) => runOperation(operation, caller, input));
    return dir === undefined ? work() : inResearch(machine, dir, work);
  }

  function known(dir: string): string {
    if (knownResearches(machine).some((each) => each.dir === dir)) return dir;
    throw new StromError('no-research', `There is no research in ${dir}.`, 'Reload the page.');
  }

  const done = (): null => null;

  return {
    'site.card': ({ url }) => perform(showSite, { host: url }),
    async 'site.permit'({ host, permission }) {
      const { woken } = await perform(permitArchive, { host, ...(permission ?? { revoke: true }) });
      return { woken };
    },
    'site.unblock': ({ host }) => perform(limitSite, { host, unblock: true }).then(done),
    'activity.sites': () => activeSites(machine),
    'activity.list': ({ site, before }) => activityBefore(machine, site, before),

    'waiting.count': async () => (await perform(countWaits, {})).total,
    'waiting.list': async (wanted) => sliceOf(machine, await perform(listWaits, {}), wanted),
    'waiting.thumbnails': ({ research: dir, recordset, numbers }) =>
      inResearch(machine, dir, (research) =>
        Object.fromEntries(
          numbers.flatMap((number) => thumbnailOf(research, parseId('B', recordset), number)),
        ),
      ),
    async 'waiting.picture'({ research: dir, recordset, sha256, ...place }) {
      const path = await inResearch(machine, dir, (research) =>
        research.path(imageToJudge(research, { book: parseId('B', recordset), ...place }, sha256).path),
      );
      return previewInChild(env, path);
    },
    'waiting.confirm': ({ research, recordset, number, region, sha256 }) =>
      perform(
        confirmImages,
        { images: `${recordset}:${number}`, region: region ?? undefined, sha256 },
        research,
      ).then(done),
    'waiting.reject': ({ research, ...picture }) => perform(rejectImage, picture, research),
    'waiting.cite': async ({ research, recordset, number, language }) =>
      (await perform(citeImage, { image: `${recordset}:${number}`, language }, research)).text,
    'waiting.answer': ({ research, task, wait, answer }) =>
      perform(answerWait, { task, wait, answer }, research),
    async 'waiting.checkPassed'({ url }) {
      await returnAfterCheck(machine, url);
      await host.changed('waiting');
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

    'waiting.download.propose': (download) => perform(proposePlaces, download),
    'waiting.download.picture': ({ path }) => previewInChild(env, path),
    'waiting.download.file': (order) => fileForPage(host, order),
    ...uploadHandlers(host),

    async 'options.researches'() {
      const { results, problems } = await visitResearches(machine, (research) => ({
        dir: research.dir,
        name: research.name,
        web: webSettingsOf(research),
      }));
      return { researches: results, unreadable: problems.map(({ dir }) => dir) };
    },
    'options.saveWeb': async ({ dir, ...form }) => perform(saveWebForm, form, known(dir)),
    'options.removeWeb': async ({ dir }) => perform(configureWeb, { remove: true }, known(dir)).then(done),
    async 'options.browser'() {
      const installed = await hasAgentExtension(host);
      const { results } = await visitResearches(machine, async (research) => {
        const { dir, name } = research;
        const advice = await researchAdvice({ machine, env, researchDir: dir }, research, installed);
        return advice ? [{ dir, name, advice: { state: advice.state, sites: advice.sites } }] : [];
      });
      return results.flat();
    },

    'options.connections': () => perform(listConnections, {}),
    'options.saveConnection': ({ key, ...typed }) =>
      storeConnection(
        machine,
        { ...typed, id: typed.id || freeConnectionId(machine, typed.provider) },
        key,
        typed.id !== '',
      ),
    'options.removeConnection': (connection) => perform(removeConnection, connection).then(done),
    'options.archives': (search) => perform(findArchives, search),
    async 'options.saveLimits'({ host, ...typed }) {
      const [pace, perHour, perSession] = [
        parseSeconds(typed.seconds),
        parseLimit(typed.perHour),
        parseLimit(typed.perSession),
      ];
      const parsed = { seconds: pace, perHour, perSession };
      const invalid = (['seconds', 'perHour', 'perSession'] as const).filter(
        (name) => typed[name].trim() !== '' && parsed[name] === undefined,
      );
      if (invalid.length === 0) await perform(limitSite, { host, pace, perHour, perSession, replace: true });
      return { invalid };
    },
    'options.settings': () =>
      Object.fromEntries(
        Object.keys(SETTINGS).map((key) => [key, String(readSetting(machine, typedSettingKey(key)))]),
      ),
    'options.saveSettings': (typed) => perform(saveSettings, { typed }),
  };
}
