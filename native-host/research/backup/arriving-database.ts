import { join } from 'node:path';
import { step } from '../../../policy/advice.ts';
import { isInternalHost } from '../../../policy/web-access.ts';
import type { WebAccess } from '../../../policy/web-access.ts';
import { StromError } from '../../../protocol/errors.ts';
import type { WebFolder } from '../../../protocol/web-settings.ts';
import { Database } from '../../store/database.ts';
import type { Editions } from '../../store/research-marks.ts';
import { changesLacking, editionsOf } from '../editions.ts';
import { readMeta, writeMeta } from '../meta.ts';
import { RESEARCH_MIGRATIONS } from '../schema.ts';
import { damagedBackup, newerBackup } from './format.ts';
import type { Withheld } from './withheld.ts';
import type { BackupReader } from './zip-reader.ts';

interface Restoring {
  backup: string;
  editions: Editions;
  withheld: Withheld[];
}

/** An exact line of the allow-list may open a service in this computer's network, and a connection spends a key. */
function withoutTrust(db: Database, research: string): Withheld[] {
  const web = readMeta(db, 'web') as WebAccess | undefined;
  if (!web) return [];
  const exact = web.sites === 'all' ? [] : web.sites.filter((line) => !line.startsWith('*.'));
  writeMeta(db, 'web', { ...web, publicOnly: exact, connection: null });
  const sites = [web.sites].flat().join(',');
  const withheld = exact.filter(isInternalHost).map((host): Withheld => {
    const hint = step('web.config', { sites, research });
    return { kind: 'web', subject: host, message: `Fetching from ${host}, which is no public site.`, hint };
  });
  if (!web.connection) return withheld;
  const hint = step('web.connection.add', { research }, { provider: '<provider>' });
  const message = `The search connection "${web.connection}" and its key.`;
  return [...withheld, { kind: 'web', subject: web.connection, message, hint }];
}

/** Settings for the research's own folders move with it. Leave to write elsewhere does not. */
function moveFolders(db: Database, from: string, research: string): Withheld[] {
  const folders = readMeta(db, 'webFolders') as WebFolder[] | undefined;
  if (!folders) return [];
  const withheld: Withheld[] = [];
  const kept = folders.flatMap(({ path: folder, mode }) => {
    const rest = folder.slice(from.length).split(/[/\\]/);
    if (folder.startsWith(from) && rest[0] === '' && !rest.includes('..'))
      return [{ path: join(research, ...rest), mode }];
    if (mode !== 'write') return [{ path: folder, mode }];
    const hint = step('web.config', { folder, research });
    withheld.push({
      kind: 'web',
      subject: folder,
      message: `Saving fetched files to ${folder} unasked.`,
      hint,
    });
    return [];
  });
  writeMeta(db, 'webFolders', kept);
  return withheld;
}

/** Readies the unpacked database at `file` for its life in `dir`, and gives what it no longer permits. */
export function readyDatabase(backup: BackupReader, file: string, dir: string): Withheld[] {
  let db: Database | undefined;
  try {
    const opened = (db = new Database(file, RESEARCH_MIGRATIONS, ''));
    return opened.transaction(() => {
      const withheld = [...withoutTrust(opened, dir), ...moveFolders(opened, backup.contents.from, dir)];
      writeMeta(opened, 'restored', { backup: backup.contents.id, editions: editionsOf(opened), withheld });
      return withheld;
    });
  } catch (error) {
    const code = error instanceof StromError ? error.code : '';
    if (code === 'store-newer') throw newerBackup(backup.file);
    if (code === 'store-damaged' || code === 'store-foreign')
      throw damagedBackup(backup.file, 'its database does not open');
    throw error;
  } finally {
    db?.close();
  }
}

/** What `readyDatabase` gave, if the database at `file` came from this backup and has not been written since. */
export function readiedEarlier(backup: BackupReader, file: string): Withheld[] | undefined {
  let db: Database | undefined;
  try {
    db = new Database(file, 'as-it-is', '');
    const restored = readMeta(db, 'restored') as Restoring | undefined;
    if (restored?.backup !== backup.contents.id) return undefined;
    return changesLacking(restored.editions, editionsOf(db)) === 0 ? restored.withheld : undefined;
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}
