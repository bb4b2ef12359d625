import { addressesInText } from '../addresses-in-text.ts';
import { namesIn } from './names.ts';
import type { StartedProgram } from './programs.ts';
import type { ShellState } from './shell-state.ts';

const WEB_CLIENTS = namesIn(
  'curl curlie wget wget2 aria2c axel http https httpie xh httrack lynx w3m links links2 elinks elinks2 monolith gallery-dl yt-dlp youtube-dl dezoomify dezoomify-rs iiif-download wkhtmltopdf wkhtmltoimage playwright scrapy chrome chromium chrome-browser chromium-browser google-chrome google-chrome-stable msedge firefox invoke-webrequest invoke-restmethod iwr irm start-bitstransfer bitsadmin certutil xdg-open sensible-browser x-www-browser wslview',
);

/** These take an address as text. Any other program that is handed one is taken to read it. */
const TEXT_PROGRAMS = namesIn(
  'strom strom-guard echo printf cat tee grep egrep fgrep zgrep pdfgrep rg ag ack sed awk gawk mawk jq yq xmlstarlet csvgrep mlr tr cut test [ expr basename dirname export local declare readonly set read alias ls find fd gh glab sqlite3 psql mysql mariadb redis-cli exiftool qrencode trurl logger notify-send mail pytest vitest jest sd select-string findstr add-content set-content set-clipboard wl-copy xclip xsel pbcopy clip copyq',
);
const TEXT_PROGRAM = /^(?:$|write-|strom(?:-guard)?@)/;
const GIT_ASKS = /^(?:clone|fetch|pull|ls-remote)$/;

/** What follows these is a file, a header, a body or a remark, and is not requested. */
const OPTION_WITH_VALUE =
  /^(?:-[sSLfkv]*[odHeATF]|-m|--(?:output(?:-document)?|data\S*|post-data|form|json|header|referer|user-agent|message|note|comment|title|body|grep|label)|-(?:OutFile|Body|comment|label|caption))$/;
const WITH_TWO_VALUES = namesIn('-annotate -set');
const BODY_OPTION = /^(?:-[a-zA-Z]*[dF]|--(?:data\S*|post-data|form|json)|-Body)$/;
const ADDRESS_WORD = /^(?:--(?:ur[il]|input|app|page|address)=)?(https?:\/\/.*)/is;
const LIST_OPTION = /^(?:-[a-z]*i|--input-file|-K|--config|--batch-file|::::)$/;
const MIRRORS =
  /^(?:-[a-zA-Z]*[rmp][a-zA-Z]*\d*|--(?:mirror|recursive|page-requisites)|(?:-e|--execute=)?(?:recursive|mirror) ?= ?on)$/;
const RANGE = /\[\w+-\w+(?::\d+)?\]|\{[^{}]{0,200}(?:,|\.\.)/;
/** Whatever is not ASCII counts as a letter: Unicode's own class takes a millisecond to load. */
const BARE_ADDRESS = /^[a-zA-Z\d\x80-\uffff-]+(?:\.[a-zA-Z\d\x80-\uffff-]+)+\.?(?::\d+)?(?:[/?]|$)/;
const LOCAL = /^(?:localhost\b|:\d|\[::1\])/;

export interface Targets {
  /** Addresses that the line requests. */
  urls: string[];
  /** Words that may be requested. They are judged only where they name an archive. */
  perhaps: string[];
  /** Those of both kinds that stand for many requests: in a loop, with a range, or to be mirrored. */
  many: string[];
  /** Each address of a request's body, as if it stood in the query: a proxy takes it either way. */
  handedOn: string[];
}

const addressesAmong = (words: string[]): string[] =>
  words.flatMap((word) => (word.includes('://') ? addressesInText(ADDRESS_WORD.exec(word)?.[1] ?? '') : []));

async function aimsOf(started: StartedProgram, state: ShellState): Promise<Partial<Targets>> {
  const { program, args, code, cwd, input, fedBy = [] } = started;
  const fed = (): string[] => [input, ...fedBy.map((each) => state.printedBy(each, cwd))];
  if (code !== undefined) {
    const { requestedByCode } = await import('./code-requests.ts');
    return { urls: requestedByCode(code, { args, fed, textOf: (file) => state.textOf(file, cwd) }) };
  }

  const words = args.filter(
    (_, index) =>
      index === 0 ||
      !(OPTION_WITH_VALUE.test(args[index - 1] ?? '') || WITH_TWO_VALUES.has(args[index - 2] ?? '')),
  );
  const named = addressesAmong(words);
  if (!WEB_CLIENTS.has(program.replace(' ', '-'))) {
    if (named.length === 0 || TEXT_PROGRAMS.has(program) || TEXT_PROGRAM.test(program)) return {};
    return program !== 'git' || GIT_ASKS.test(args[0] ?? '') ? { perhaps: named } : {};
  }
  const perhaps = words.filter((word) => BARE_ADDRESS.test(word));
  const lists = args.flatMap((word, index) =>
    LIST_OPTION.test(args[index - 1] ?? '') || (program.includes('-dl') && args[index - 1] === '-a')
      ? word
      : (/^--input-file=(.+)/.exec(word)?.[1] ?? []),
  );
  const computed = words.filter((word) => /^[$`]/.test(word));
  const isAimed = named.length + perhaps.length > 0 || words.some((word) => LOCAL.test(word));
  const texts = [
    ...lists.map((file) => state.textOf(file, cwd) ?? ''),
    ...computed,
    ...(isAimed && computed.length === 0 ? [] : fed()),
  ];
  const bodies =
    words.length === args.length ? [] : args.filter((_, index) => BODY_OPTION.test(args[index - 1] ?? ''));
  const sent = bodies.flatMap(addressesInText).slice(0, 5);
  const handedOn = [...named, ...perhaps].flatMap((url) =>
    sent.map((inner) => `${url}${url.includes('?') ? '&' : '?'}url=${inner}`),
  );
  return { urls: [...named, ...texts.flatMap(addressesInText)], perhaps, handedOn };
}

function asksMany({ program, args, repeats }: StartedProgram, url: string): boolean {
  return (
    repeats === true ||
    program === 'httrack' ||
    (program.startsWith('wget') && args.some((word) => MIRRORS.test(word) && !/^-n[pc]$/.test(word))) ||
    args.some((word) => word.includes(url) && !word.includes(' ') && RANGE.test(word))
  );
}

/** What `curl`, `wget`, a script and any other program are aimed at. */
export async function targetsOf(started: StartedProgram[], state: ShellState): Promise<Targets> {
  const aims: Targets[] = [];
  for (const each of started.filter(({ delegates }) => !delegates)) {
    const { urls = [], perhaps = [], handedOn = [] } = await aimsOf(each, state);
    const many = [...new Set([...urls, ...perhaps])].filter(
      (url) => asksMany(each, url) || (!each.args.includes(url) && state.isRepeated(url)),
    );
    aims.push({ urls, perhaps, handedOn, many });
  }
  const all = (kind: keyof Targets): string[] => [...new Set(aims.flatMap((each) => each[kind]))];
  return { urls: all('urls'), perhaps: all('perhaps'), many: all('many'), handedOn: all('handedOn') };
}
