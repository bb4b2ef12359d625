import { expect, test } from 'vitest';
import { dialogsFor, showDialog } from '../../native-host/operations/consent/system-dialog.ts';
import { questionText } from '../../protocol/consent-words.ts';
import { CHANGE_TOPICS } from '../../protocol/consent.ts';
import { LANGUAGES } from '../../protocol/language.ts';
import { siteCardOf } from '../../native-host/admission/site-card.ts';
import { parseAddress } from '../../policy/address.ts';
import { ruleBook } from '../rig/rule-book.ts';

const ODD = `"; $(x) 'y' <b>z</b>`;
const textOf = (changes, language = 'en') => questionText({ kind: 'change', changes }, language);
const question = textOf([{ topic: 'revoke', subject: ODD, value: '' }]);
const standIn = (code) => [{ program: process.execPath, args: ['-e', code], env: {} }];

test('the text is data on every system', () => {
  const [mac] = dialogsFor('darwin', {}, question);
  expect(mac.args.filter((_, index) => mac.args[index - 1] === '-e').join()).not.toContain(ODD);
  expect(mac.args.at(-3)).toContain(ODD);
  const [windows] = dialogsFor('win32', {}, question);
  expect([windows.args.join().includes(ODD), windows.env.STROM_TEXT.includes(ODD)]).toEqual([false, true]);
  const [zenity, kdialog] = dialogsFor('linux', { DISPLAY: ':0' }, question);
  expect(zenity.args).toEqual(expect.arrayContaining(['--no-markup', '--default-cancel']));
  expect(kdialog.args.at(-1)).toContain('&#60;b&#62;z');
});

test('no variable chooses the program, or reaches into it', () => {
  const env = { DISPLAY: ':0', PATH: '/mine', LD_PRELOAD: '/mine/a.so', SystemRoot: 'C:\\mine' };
  for (const platform of ['linux', 'darwin', 'win32']) {
    const dialogs = dialogsFor(platform, env, question);
    expect(dialogs[0].program).toMatch(/^(\/usr\/bin\/|C:\\Windows\\)/);
    expect(JSON.stringify(dialogs)).not.toContain('mine');
  }
});

test('only a yes is a yes', async () => {
  expect(await showDialog(standIn(''))).toBe(true);
  expect(await showDialog(standIn('process.exit(1)'))).toBe(false);
  expect(await showDialog(standIn('setInterval(() => {}, 1000)'), 300)).toBe(false);
  expect(await showDialog(standIn('console.error("cannot open display"); process.exit(1)'))).toBeUndefined();
  expect(await showDialog(dialogsFor('linux', {}, question))).toBeUndefined();
});

test('the dialog goes when its command is told to end', async () => {
  const keepAlive = () => {};
  process.on('SIGHUP', keepAlive);
  const answer = showDialog(standIn('setInterval(() => {}, 1000)'));
  process.emit('SIGHUP', 'SIGHUP');
  process.off('SIGHUP', keepAlive);
  expect(await answer).toBe(false);
});

test.each(LANGUAGES)('every question has its words in %s', (language) => {
  const { paragraphs } = textOf(
    CHANGE_TOPICS.map((topic) => ({ topic, subject: 'S', value: 'V' })),
    language,
  );
  expect(paragraphs.filter((text) => /^change\.|[{}]/.test(text))).toEqual([]);
  const card = siteCardOf(ruleBook().requester, parseAddress('mza.cz'));
  const asked = questionText(
    { kind: 'permission', card, proposed: { way: 'browser', detail: 'full' } },
    language,
  );
  expect(asked.paragraphs.join(' ')).toMatch(/Acta Publica.* 10 s.*napoveda/);
});
