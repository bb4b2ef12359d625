import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { step, tell } from '../../policy/advice.ts';
import type { Check } from './check.ts';
import type { System } from '../platform/system.ts';

export interface Browser {
  name: string;
  /** Its user-data folder. */
  dataDir: string;
  /** Where it looks for native hosts: folders, or on Windows keys of the registry. */
  hostPlaces: string[];
  /** A browser in such a sandbox may not start a program outside it. */
  sandbox?: 'Snap' | 'Flatpak';
}

interface Brand {
  name: string;
  linux: string;
  darwin: string;
  win32: string;
  flatpak: string;
  snap?: string;
  /** On macOS and Windows, Brave looks for hosts where Chrome does. */
  readsChromes?: true;
}

const CHROME: Brand = {
  name: 'Chrome',
  linux: 'google-chrome',
  darwin: 'Google/Chrome',
  win32: 'Google/Chrome',
  flatpak: 'com.google.Chrome',
};

const BRANDS: Brand[] = [
  CHROME,
  {
    name: 'Chromium',
    linux: 'chromium',
    darwin: 'Chromium',
    win32: 'Chromium',
    flatpak: 'org.chromium.Chromium',
    snap: 'chromium/common/chromium',
  },
  {
    name: 'Edge',
    linux: 'microsoft-edge',
    darwin: 'Microsoft Edge',
    win32: 'Microsoft/Edge',
    flatpak: 'com.microsoft.Edge',
  },
  {
    name: 'Brave',
    linux: 'BraveSoftware/Brave-Browser',
    darwin: 'BraveSoftware/Brave-Browser',
    win32: 'BraveSoftware/Brave-Browser',
    flatpak: 'com.brave.Browser',
    snap: 'brave/current/.config/BraveSoftware/Brave-Browser',
    readsChromes: true,
  },
];

const HOSTS = 'NativeMessagingHosts';

function dataDirOf({ platform, env, userHome }: System, brand: Brand): string {
  if (platform === 'darwin') return join(userHome, 'Library', 'Application Support', brand.darwin);
  if (platform === 'win32')
    return join(env.LOCALAPPDATA ?? join(userHome, 'AppData', 'Local'), brand.win32, 'User Data');
  return join(
    [env.CHROME_CONFIG_HOME, env.XDG_CONFIG_HOME].find(Boolean) ?? join(userHome, '.config'),
    brand.linux,
  );
}

function hostPlaceOf(system: System, brand: Brand): string {
  return system.platform === 'win32'
    ? ['HKCU', 'Software', ...brand.win32.split('/'), HOSTS].join('\\')
    : join(dataDirOf(system, brand), HOSTS);
}

function sandboxed({ userHome }: System, { name, snap, flatpak, linux }: Brand): Browser[] {
  const inFlatpak = join(userHome, '.var', 'app', flatpak, 'config', linux);
  return [
    ...(snap
      ? [{ name, dataDir: join(userHome, 'snap', snap), hostPlaces: [], sandbox: 'Snap' as const }]
      : []),
    { name, dataDir: inFlatpak, hostPlaces: [], sandbox: 'Flatpak' },
  ];
}

/** Every browser that we know, whether this computer has it or not. */
export function knownBrowsers(system: System): Browser[] {
  const isLinux = system.platform !== 'darwin' && system.platform !== 'win32';
  return BRANDS.flatMap((brand) => [
    {
      name: brand.name,
      dataDir: dataDirOf(system, brand),
      hostPlaces: [brand, ...(brand.readsChromes && !isLinux ? [CHROME] : [])].map((each) =>
        hostPlaceOf(system, each),
      ),
    },
    ...(isLinux ? sandboxed(system, brand) : []),
  ]);
}

/** The browsers that this user has started at least once. A bare folder may be another program's doing. */
export function findBrowsers(system: System): Browser[] {
  return knownBrowsers(system).filter(({ dataDir }) =>
    ['Local State', 'Default'].some((name) => existsSync(join(dataDir, name))),
  );
}

/** A browser started with `--user-data-dir`. On Windows the registry holds for every such folder. */
export function browserAt(system: System, dataDir: string): Browser {
  const hostPlaces =
    system.platform === 'win32' ? BRANDS.map((brand) => hostPlaceOf(system, brand)) : [join(dataDir, HOSTS)];
  return { name: 'Browser', dataDir, hostPlaces };
}

export function sandboxCheck({ name, sandbox = 'Snap' }: Browser): Check {
  return {
    name,
    ok: false,
    state: 'sandboxed',
    message: `This ${name} is a ${sandbox} package. Its sandbox does not let it start strom, so the agent is not guarded in it.`,
    hint: tell`Use Chrome, Edge or Brave from the maker's own .deb or .rpm, start it once, then run: ${step('setup.change')}`,
  };
}
