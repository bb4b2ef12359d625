import { addressesInText } from '../addresses-in-text.ts';
import { requestedByCode } from './code-requests.ts';
import { namesIn } from './names.ts';
import type { StartedProgram } from './programs.ts';
import type { ShellState } from './shell-state.ts';

const WEB_CLIENTS = namesIn(
  'curl curlie wget wget2 aria2c axel http https httpie xh httrack lynx w3m links links2 elinks elinks2 monolith gallery-dl yt-dlp youtube-dl dezoomify dezoomify-rs iiif-download wkhtmltopdf wkhtmltoimage playwright scrapy chrome chromium chrome-browser chromium-browser google-chrome google-chrome-stable msedge firefox invoke-webrequest invoke-restmethod iwr irm start-bitstransfer bitsadmin certutil xdg-open sensible-browser x-www-browser wslview',
);

/** These take an address as text. Any other program that is handed one is taken to read it. */
const TEXT_PROGRAMS =
  /^(?:|strom(?:-guard)?(?:@.*)?|echo|printf|cat|tee|[efz]?grep|pdfgrep|rg|ag|ack|sed|[gm]?awk|jq|yq|tr|cut|test|\[|expr|basename|dirname|export|local|declare|readonly|set|read|alias|ls|find|fd|gh|glab|sqlite3|exiftool|qrencode|trurl|logger|notify-send|mail|pytest|vitest|jest|sd|write-\w+|select-string|findstr|(?:add|set)-content|set-clipboard)$/;
const GIT_ASKS = /^(?:clone|fetch|pull|ls-remote)$/;

/** What follows these is a file, a header, a body or a remark, and is not requested. */
const OPTION_WITH_VALUE =
  /^(?:-[sSLfkv]*[odHeATF]|-m|--(?:output(?:-document)?|data\S*|post-data|form|json|header|referer|user-agent|message|note|comment|title|body|grep|label)|-(?:OutFile|Body|comment|annotate))$/;
const ADDRESS_WORD = /^(?:--(?:ur[il]|input|app|page|address)=)?(https?:\/\/.*)/is;
const LIST_OPTION = /^(?:-[a-z]*i|--input-file|-K|--config)$/;
const MIRRORS = /^(?:-[a-zA-Z]*[rmp][a-zA-Z]*\d*|--(?:mirror|recursive|page-requisites))$/;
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
}

const addressesAmong = (words: string[]): string[] =>
  words.flatMap((word) => (word.includes('://') ? addressesInText(ADDRESS_WORD.exec(word)?.[1] ?? '') : []));

function aimsOf(started: StartedProgram, state: ShellState): Omit<Targets, 'many'> {
  const { program, args, code, cwd, input, fedBy = [] } = started;
  const fed = (): string[] => [input, ...fedBy.map((each) => state.printedBy(each, cwd))];
  if (code !== undefined) return { urls: requestedByCode(code, () => [...args, ...fed()]), perhaps: [] };

  const words = args.filter((_, index) => index === 0 || !OPTION_WITH_VALUE.test(args[index - 1] ?? ''));
  const named = addressesAmong(words);
  if (!WEB_CLIENTS.has(program.replace(' ', '-'))) {
    const reads = program === 'git' ? GIT_ASKS.test(args[0] ?? '') : !TEXT_PROGRAMS.test(program);
    return { urls: [], perhaps: reads ? named : [] };
  }
  const perhaps = words.filter((word) => BARE_ADDRESS.test(word));
  const lists = args.flatMap((word, index) =>
    LIST_OPTION.test(args[index - 1] ?? '') ? word : (/^--input-file=(.+)/.exec(word)?.[1] ?? []),
  );
  const computed = words.filter((word) => /^[$`]/.test(word));
  const isAimed = named.length + perhaps.length > 0 || words.some((word) => LOCAL.test(word));
  const texts = [
    ...lists.map((file) => state.textOf(file, cwd) ?? ''),
    ...computed,
    ...(isAimed && computed.length === 0 ? [] : fed()),
  ];
  return { urls: [...named, ...texts.flatMap(addressesInText)], perhaps };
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
export function targetsOf(started: StartedProgram[], state: ShellState): Targets {
  const aims = started
    .filter(({ delegates }) => !delegates)
    .map((each) => {
      const { urls, perhaps } = aimsOf(each, state);
      return {
        urls,
        perhaps,
        many: [...new Set([...urls, ...perhaps])].filter((url) => asksMany(each, url)),
      };
    });
  const all = (kind: keyof Targets): string[] => [...new Set(aims.flatMap((each) => each[kind]))];
  return { urls: all('urls'), perhaps: all('perhaps'), many: all('many') };
}
