import Libsql from 'libsql';
import { StromError } from '../../protocol/errors.ts';
import type { Research } from '../research/research.ts';
import { runFile } from './run-files.ts';

/** Two runs would take the same task. SQLite's lock ends with its process, however that ends. */
export function lockRun({ dir, machine }: Research): () => void {
  const lock = new Libsql(runFile(machine, dir, 'lock'), { timeout: 0 });
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch {
    lock.close();
    throw new StromError(
      'run-running',
      'A run is already at work in this research.',
      'Let it finish, or stop it with Ctrl+C.',
    );
  }
  return () => void lock.close();
}
