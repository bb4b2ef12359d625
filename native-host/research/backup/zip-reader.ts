import { statSync } from 'node:fs';
import { basename } from 'node:path/posix';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { openPromise } from 'yauzl';
import type { Entry, ZipFile } from 'yauzl';
import type * as z from 'zod';
import { messageOf, StromError } from '../../../protocol/errors.ts';
import { requestRecord } from '../../../protocol/request-log.ts';
import type { RequestRecord } from '../../../protocol/request-log.ts';
import { readStartOf } from '../../platform/given-file.ts';
import { isRecord, jsonOf } from '../../platform/json.ts';
import { RESEARCH_FILE } from '../research.ts';
import { Summing } from './checksums.ts';
import {
  BACKUP_FORMAT,
  CONTENTS_FILE,
  contentsSchema,
  damagedBackup,
  foreignBackup,
  LOG_FILE,
  newerBackup,
  RESEARCH_FOLDER,
  RULES_FILE,
  rulesSchema,
} from './format.ts';
import type { CarriedRules, Checksums, Contents } from './format.ts';

/** The longest text that Node can hold. */
const LONGEST_JSON_BYTES = 500 * 1024 * 1024;
/** Far more than the longest request of the log. */
const LONGEST_LINE = 1024 * 1024;
/** What a system adds by itself to a folder that is unpacked and packed again. */
const SYSTEM_LITTER = /(?:^|\/)(?:__MACOSX\/|\._|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)/;

const contentKey = (bytes: number, crc: number): string => `${bytes} ${crc}`;
const keyOf = (entry: Entry): string => contentKey(entry.uncompressedSize, entry.crc32);

function leadsOutside(path: string): boolean {
  const parts = path.split(process.platform === 'win32' ? /[/\\]/ : '/');
  return path.includes('\0') || parts.some((part) => ['', '.', '..'].includes(part));
}

async function entriesOf(file: string): Promise<{ zip: ZipFile; entries: Entry[] }> {
  const start = (await readStartOf(file, 1)).toString('latin1');
  if (start !== 'PK')
    throw foreignBackup(file, statSync(file).size === 0 ? 'it is empty' : 'it is no ZIP file');
  const zip = await openPromise(file, { autoClose: false }).catch(() => {
    throw damagedBackup(file, 'its end is missing, as when a copy is cut short');
  });
  try {
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) if (!entry.fileName.endsWith('/')) entries.push(entry);
    return { zip, entries };
  } catch (error) {
    zip.close();
    const outside = /^(?:absolute|invalid relative) path: (.*)/.exec(messageOf(error))?.[1];
    throw outside
      ? foreignBackup(file, `${outside} leads outside its folder`)
      : damagedBackup(file, messageOf(error));
  }
}

async function* bytesOf(file: string, zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  try {
    yield* (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>;
  } catch (error) {
    throw damagedBackup(file, `${entry.fileName} cannot be unpacked (${messageOf(error)})`);
  }
}

function parsed<Value>(file: string, name: string, schema: z.ZodType<Value>, json: unknown): Value {
  const { data, error } = schema.safeParse(json);
  if (error)
    throw damagedBackup(file, `${name} is not as expected (${error.issues[0]?.path.join('.') ?? ''})`);
  return data;
}

async function contentsOf(file: string, zip: ZipFile, entry: Entry): Promise<Contents> {
  if (entry.uncompressedSize > LONGEST_JSON_BYTES) throw foreignBackup(file, `${CONTENTS_FILE} is too large`);
  const bytes = await buffer(bytesOf(file, zip, entry));
  if (crc32(bytes) !== entry.crc32) throw damagedBackup(file, `${CONTENTS_FILE} has changed`);
  const json = jsonOf(bytes.toString());
  if (isRecord(json) && Number(json.format) > BACKUP_FORMAT) throw newerBackup(file);
  const contents = parsed(file, CONTENTS_FILE, contentsSchema, json);
  const paths = contents.files.map(({ path }) => path);
  const outside = [...paths, ...contents.folders].find(leadsOutside);
  if (outside !== undefined) throw foreignBackup(file, `${outside} leads outside its folder`);
  if (!paths.includes(RESEARCH_FILE)) throw damagedBackup(file, `it lacks ${RESEARCH_FILE}`);
  if (contents.rules.bytes > LONGEST_JSON_BYTES) throw foreignBackup(file, `${RULES_FILE} is too large`);
  return contents;
}

/** An open backup. Its list of contents says what is restored, and no byte is handed out unchecked. */
export class BackupReader {
  readonly file: string;
  readonly contents: Contents;
  readonly #zip: ZipFile;
  /** The folder that another tool has put around everything, if any. */
  readonly #top: string;
  readonly #byName: Map<string, Entry>;
  readonly #byContent: Map<string, Entry>;

  private constructor(file: string, zip: ZipFile, entries: Entry[], top: string, contents: Contents) {
    this.file = file;
    this.contents = contents;
    this.#zip = zip;
    this.#top = top;
    this.#byName = new Map(entries.map((entry) => [entry.fileName.normalize(), entry]));
    this.#byContent = new Map(entries.map((entry) => [keyOf(entry), entry]));
  }

  static async open(file: string): Promise<BackupReader> {
    const { zip, entries } = await entriesOf(file);
    try {
      const [list] = entries
        .filter(({ fileName }) => basename(fileName) === CONTENTS_FILE)
        .sort((one, other) => one.fileName.length - other.fileName.length);
      if (!list) throw foreignBackup(file, `it has no ${CONTENTS_FILE}`);
      if (list.isEncrypted())
        throw new StromError(
          'encrypted',
          `${file} needs a password.`,
          'Unpack it, and pack it again without one.',
        );
      const top = list.fileName.slice(0, -CONTENTS_FILE.length);
      const others = entries.filter((entry) => entry !== list);
      return new BackupReader(file, zip, others, top, await contentsOf(file, zip, list));
    } catch (error) {
      zip.close();
      throw error;
    }
  }

  /** Tools spell accented names each in their own way, so a file is also known by its size and CRC. */
  async *#checked(name: string, { bytes, crc32: crc, sha256 }: Checksums): AsyncGenerator<Buffer> {
    const entry =
      this.#byName.get((this.#top + name).normalize()) ?? this.#byContent.get(contentKey(bytes, crc));
    if (!entry) throw damagedBackup(this.file, `${name} is missing`);
    const changed = (): StromError => damagedBackup(this.file, `${name} is not as it was backed up`);
    if (entry.uncompressedSize !== bytes) throw changed();
    const sums = new Summing();
    yield* sums.through(bytesOf(this.file, this.#zip, entry));
    if (sums.end().sha256 !== sha256) throw changed();
  }

  /** Fails after the last byte if the file is not the one that was backed up. */
  read(file: Contents['files'][number]): AsyncGenerator<Buffer> {
    return this.#checked(`${RESEARCH_FOLDER}/${file.path}`, file);
  }

  async rules(): Promise<CarriedRules> {
    const text = (await buffer(this.#checked(RULES_FILE, this.contents.rules))).toString();
    return parsed(this.file, RULES_FILE, rulesSchema, jsonOf(text));
  }

  /** The request log, a part at a time. Like `read`, it may fail after the last. */
  async *log(): AsyncGenerator<RequestRecord[]> {
    if (!this.contents.log) return;
    const decoder = new TextDecoder();
    let rest = '';
    for await (const chunk of this.#checked(LOG_FILE, this.contents.log)) {
      const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
      rest = lines.pop() ?? '';
      if (rest.length > LONGEST_LINE) break;
      yield lines.map((line) => parsed(this.file, LOG_FILE, requestRecord, jsonOf(line)));
    }
    if (rest !== '') throw damagedBackup(this.file, `${LOG_FILE} has a line without an end`);
  }

  /** What was added to the ZIP after the backup was made. */
  strangers(): string[] {
    const { files, rules, log } = this.contents;
    const known = new Set(
      [rules, log ?? rules, ...files].map(({ bytes, crc32: crc }) => contentKey(bytes, crc)),
    );
    return [...this.#byName]
      .filter(([name, entry]) => !known.has(keyOf(entry)) && !SYSTEM_LITTER.test(name))
      .map(([name]) => name);
  }

  close(): void {
    this.#zip.close();
  }
}
