import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { installedHooks, installHooks, removeHooks } from '../../native-host/install/hook-entries.ts';
import { append, remove } from '../../native-host/install/json-text.ts';
import { SettingsFile } from '../../native-host/install/settings-file.ts';

const dir = mkdtempSync(join(tmpdir(), 'strom-settings-'));
afterAll(() => rmSync(dir, { recursive: true }));

const handler = { type: 'command', command: "'/home/Žofie Nová/bin/strom-guard' hook" };
const OURS = {
  PreToolUse: [{ matcher: 'WebFetch', hooks: [handler] }],
  SessionStart: [{ hooks: [handler] }],
};
const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: '/usr/bin/strom hook' }] };
const plain = JSON.stringify(
  { model: 'opus', env: { NAME: 'Müller' }, hooks: { PreToolUse: [THEIRS] } },
  null,
  2,
);

let count = 0;
function fileWith(content) {
  const file = join(dir, `${++count}.json`);
  if (content !== undefined) writeFileSync(file, content);
  const created = new Set();
  const edit = (change) => {
    const settings = new SettingsFile(file, created);
    change(settings);
    settings.save();
  };
  return {
    file,
    install: () => edit((settings) => installHooks(settings, OURS)),
    remove: () => edit(removeHooks),
  };
}

describe("the user's settings", () => {
  test.each([
    ['two spaces', `${plain}\n`],
    ['no last line end', plain],
    ['tabs and CRLF', JSON.stringify(JSON.parse(plain), null, '\t').replaceAll('\n', '\r\n')],
    ['one line', JSON.stringify(JSON.parse(plain))],
    ['a BOM', `\ufeff${plain}`],
    ['UTF-16', Buffer.from(`\ufeff${plain}`, 'utf16le')],
    ['an old code page', Buffer.from(plain, 'latin1')],
    ['comments', '// mine\n{\n  /* why */\n  "model": "opus" // the best\n}\n'],
    ['only a comment', '{\n  // nothing yet\n}\n'],
    ['last commas', '{\n  "hooks": {\n    "PreToolUse": [\n      { "hooks": [] },\n    ],\n  },\n}\n'],
    ['empty containers', '{\n  "hooks": {\n    "PreToolUse": []\n  }\n}\n'],
    ['nothing', '{}'],
    ['a key twice', '{\n  "hooks": {},\n  "hooks": { "Stop": [] }\n}'],
    ['numbers that JavaScript would round', '{\n  "id": 12345678901234567890,\n  "share": 1.0\n}'],
  ])('with %s take the hook once, and get every byte back', (_, content) => {
    const { file, install, remove } = fileWith(content);
    install();
    const installed = readFileSync(file);
    expect(installedHooks(new SettingsFile(file))).toEqual(OURS);
    install();
    expect(readFileSync(file)).toEqual(installed);
    remove();
    expect(readFileSync(file)).toEqual(Buffer.from(content));
  });

  test('keep their own hooks first, and their line ends', () => {
    const { file, install } = fileWith(plain.replaceAll('\n', '\r\n'));
    install();
    const expected = JSON.parse(plain);
    expected.hooks = { ...OURS, PreToolUse: [THEIRS, ...OURS.PreToolUse] };
    expect(readFileSync(file, 'utf8')).toBe(JSON.stringify(expected, null, 2).replaceAll('\n', '\r\n'));
  });

  test('keep what the user added later, also inside our group', () => {
    const { file, install, remove } = fileWith(undefined);
    install();
    const later = JSON.parse(readFileSync(file, 'utf8'));
    later.hooks.PreToolUse[0].hooks.push(THEIRS.hooks[0]);
    writeFileSync(file, JSON.stringify({ ...later, theme: 'dark' }, null, 2));
    remove();
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
      hooks: { PreToolUse: [{ matcher: 'WebFetch', hooks: THEIRS.hooks }] },
      theme: 'dark',
    });
  });

  test('that were not there before are gone afterwards', () => {
    const { file, install, remove } = fileWith(undefined);
    install();
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ hooks: OURS });
    remove();
    expect(existsSync(file)).toBe(false);
  });

  test('behind a link stay behind it, with their rights', () => {
    const target = fileWith(plain).file;
    chmodSync(target, 0o640);
    const { file, install } = fileWith(undefined);
    symlinkSync(target, file);
    install();
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
    expect(statSync(target).mode & 0o777).toBe(0o640);
    expect(installedHooks(new SettingsFile(target))).toEqual(OURS);
  });

  test.each([
    ['{\n  "model": "opus"\n  "theme": 1\n}', /not valid JSON \(CommaExpected in line 3\)/],
    ['[]', /holds no \{ \} object/],
    ['{ "hooks": [] }', /unexpected under "hooks"/],
    ['{ "hooks": { "SessionStart": "x" } }', /unexpected under "hooks.SessionStart"/],
  ])('are left alone when they read %j', (content, message) => {
    const { file, install } = fileWith(content);
    expect(install).toThrow(message);
    expect(readFileSync(file, 'utf8')).toBe(content);
  });

  test('are left alone when read-only, a dead link, or changed meanwhile', () => {
    const locked = fileWith(plain);
    chmodSync(locked.file, 0o444);
    expect(locked.install).toThrow(/read-only/);

    const dead = fileWith(undefined);
    symlinkSync(join(dir, 'nowhere'), dead.file);
    expect(dead.install).toThrow(/link to a file that is not there/);

    const { file } = fileWith(plain);
    const settings = new SettingsFile(file);
    installHooks(settings, OURS);
    writeFileSync(file, '{ "theme": "dark" }');
    expect(() => settings.save()).toThrow(/changed this very moment/);
    expect(readFileSync(file, 'utf8')).toBe('{ "theme": "dark" }');
  });
});

test('adding and removing any entry agrees with JSON.parse', () => {
  const objects = fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2, '\t'), (object, indent) => {
      const text = JSON.stringify(object, null, indent);
      const added = append(text, [], { a: [1] }, 'OURS');
      expect(JSON.parse(added)).toEqual({ ...JSON.parse(text), OURS: { a: [1] } });
      expect(remove(added, ['OURS'])).toBe(text);
      for (const key of Object.keys(object))
        expect(JSON.parse(remove(text, [key]))).toEqual({ ...JSON.parse(text), [key]: undefined });
    }),
    { seed: 1 },
  );
});
