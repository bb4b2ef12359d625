import { isRunning } from '../platform/drafts.ts';
import type { Machine } from './machine.ts';

export { isRunning };

/** A native host that a browser has started. Each profile has its own. */
export interface RunningHost {
  socket: string;
  pid: number;
  gatePort: number;
}

function registeredHosts(machine: Machine): RunningHost[] {
  return machine.db.all('SELECT socket, pid, gate_port AS gatePort FROM hosts ORDER BY wall DESC');
}

/** The latest first. */
export function runningHosts(machine: Machine): RunningHost[] {
  return registeredHosts(machine).filter((host) => isRunning(host.pid));
}

/** Returns the hosts that died without unregistering, and forgets them. */
export function registerHost(machine: Machine, host: RunningHost): RunningHost[] {
  const dead = registeredHosts(machine).filter(({ pid }) => !isRunning(pid));
  for (const { socket } of dead) unregisterHost(machine, socket);
  machine.db.run(
    'INSERT INTO hosts VALUES (?, ?, ?, ?)',
    host.socket,
    host.pid,
    host.gatePort,
    machine.wall(),
  );
  return dead;
}

export function unregisterHost(machine: Machine, socket: string): void {
  machine.db.run('DELETE FROM hosts WHERE socket = ?', socket);
}
