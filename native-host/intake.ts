import { text } from 'node:stream/consumers';
import { failureOf } from '../protocol/errors.ts';
import type { FolderAnswer, PageOrder } from '../protocol/waiting-methods.ts';
import { jsonText } from './entries/output.ts';
import { callerFacts } from './entries/program-io.ts';
import answerForFolder from './operations/answer-for-folder.ts';
import fileForWait from './operations/file-for-wait.ts';
import type { FilingJson } from './operations/filing-json.ts';
import { runOperation } from './operations/operation.ts';
import takeInbox from './operations/take-inbox.ts';
import { asCaller } from './research/caller.ts';
import { previewOfFile } from './scans/intake/preview.ts';

/** One intake. The child gets the research's folder as its argument, and any order of a page on stdin. */
async function intake(): Promise<FilingJson> {
  const { env, stdin, stdout, stderr } = process;
  const typed = await text(stdin);
  const order = typed === '' ? undefined : (JSON.parse(typed) as PageOrder | FolderAnswer);
  return asCaller(callerFacts({ env, cwd: '', stdin, stdout, stderr }, process.argv[2]), (caller) => {
    if (!order) return runOperation(takeInbox, caller, {});
    return 'answers' in order
      ? runOperation(answerForFolder, caller, order)
      : runOperation(fileForWait, caller, order);
  });
}

void (process.argv[2] === '--preview' ? previewOfFile(process.argv[3] ?? '') : intake())
  .catch(failureOf)
  .then((outcome) => process.stdout.write(jsonText(outcome, process.env)));
