import { resolve } from 'node:path';
import { packageFile } from '../../package-files.ts';
import { browserAt, findBrowsers } from '../../setup/browsers.ts';
import { placeExtension } from '../../setup/extension-folder.ts';
import { writeLaunchers } from '../../setup/launcher.ts';
import { placesIn } from '../../setup/places.ts';
import { register } from '../../setup/registration.ts';
import { thisSystem } from '../../setup/system.ts';
import type { Define } from '../command.ts';

export default ((command, run) =>
  command
    .description('connect strom to your browser and your agent')
    .option('--profile <dir>', 'register only with this user-data folder of a browser')
    .option('--no-agent', "leave the agents' settings alone")
    .action((options) =>
      run(({ machine, env }) => {
        const system = thisSystem(env);
        const places = placesIn(machine.home, system.platform);
        placeExtension(packageFile(), places.extensionDir);
        writeLaunchers(system, places, packageFile());
        const browsers = options.profile
          ? [browserAt(system, resolve(options.profile))]
          : findBrowsers(system);
        for (const browser of browsers) register(system, places, browser, []);
        const { extensionDir } = places;
        return { json: { extensionDir }, lines: [`Load the extension from ${extensionDir}`] };
      }),
    )) satisfies Define;
