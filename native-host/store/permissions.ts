import type { Permission } from '../../policy/permission.ts';
import type { Machine } from './machine.ts';

export function permissionOf(machine: Machine, site: string): Permission | undefined {
  return machine.db.get<Permission>('SELECT way, detail FROM permissions WHERE site = ?', site);
}

export function storePermission(machine: Machine, site: string, permission: Permission | undefined): void {
  if (!permission) machine.db.run('DELETE FROM permissions WHERE site = ?', site);
  else {
    const { way, detail } = permission;
    machine.db.run(
      'INSERT OR REPLACE INTO permissions VALUES (?, ?, ?, ?)',
      site,
      way,
      detail,
      machine.wall(),
    );
  }
}
