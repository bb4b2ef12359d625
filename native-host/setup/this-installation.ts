import { packageFile } from '../package-files.ts';
import { homeOf } from '../store/home.ts';
import type { Environment } from '../store/home.ts';
import { Installation } from './installation.ts';
import { thisSystem } from './system.ts';

export function thisInstallation(env: Environment): Installation {
  return new Installation(thisSystem(env), homeOf(env), packageFile());
}
