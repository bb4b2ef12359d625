import { packageFile } from '../platform/package-files.ts';
import { homeOf } from '../platform/home.ts';
import type { Environment } from '../platform/environment.ts';
import { Installation } from './installation.ts';
import { thisSystem } from '../platform/system.ts';

export function thisInstallation(env: Environment): Installation {
  return new Installation(thisSystem(env), homeOf(env), packageFile());
}
