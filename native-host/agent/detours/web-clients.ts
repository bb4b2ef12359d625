import { addressesInText } from '../addresses-in-text.ts';
import { inlineCode } from './programs.ts';
import type { StartedProgram } from './programs.ts';

const WEB_CLIENTS =
  /^(?:curl(?:ie)?|wget2?|aria2c|axel|https?|httpie|xh|httrack|lynx|w3m|e?links2?|monolith|gallery-dl|yt-dlp|youtube-dl|dezoomify(?:-rs)?|iiif-download|wkhtmlto\w+|playwright|scrapy|chrom(?:e|ium)(?:-browser)?|google[- ]chrome(?:-stable)?|msedge|firefox|invoke-webrequest|invoke-restmethod|iwr|irm|start-bitstransfer|bitsadmin|certutil)$/;

const WEB_CODE =
  /\b(?:requests|urllib\d?|urlopen|httpx|aiohttp|http\.client|axios|undici|playwright|puppeteer|selenium|open-uri|Net::HTTP|LWP|file_get_contents|curl|wget|download\.file)\b|\bfetch\s*\(|\bhttps?["')]*\.(?:get|request)\b/;

/** What follows these is a file, a header or a body, and is not requested. */
const OPTION_WITH_VALUE =
  /^(?:-[odHeAT]|--(?:output(?:-document)?|data\S*|json|header|referer|user-agent)|-OutFile|-Body)$/;
/** Whatever is not ASCII counts as a letter: Unicode's own class takes a millisecond to load. */
const BARE_ADDRESS = /^[a-zA-Z\d\x80-\uffff-]+(?:\.[a-zA-Z\d\x80-\uffff-]+)+\.?(?::\d+)?(?:[/?]|$)/;

export interface Targets {
  /** Addresses that the line requests. */
  urls: string[];
  /** Words that would be requested if they were addresses. A file's name looks the same. */
  perhaps: string[];
}

/** What `curl`, `wget`, a line of Python and the like are aimed at. */
export function targetsOf(line: string, started: StartedProgram[]): Targets {
  const targets: Targets = { urls: [], perhaps: [] };
  let indirect = false;
  for (const each of started) {
    const code = inlineCode(each);
    if (WEB_CODE.test(code)) targets.urls.push(...addressesInText(code));
    if (!WEB_CLIENTS.test(each.program)) continue;

    const words = each.args.filter((_, index) => !OPTION_WITH_VALUE.test(each.args[index - 1] ?? ''));
    const urls = words.flatMap(addressesInText);
    const perhaps = words.filter((word) => BARE_ADDRESS.test(word));
    targets.urls.push(...urls);
    targets.perhaps.push(...perhaps);
    indirect ||= urls.length === 0 && (perhaps.length === 0 || words.some((word) => word.includes('$')));
  }
  // Its address comes from a variable or a pipe, so any address in the line may be the one.
  if (indirect) targets.urls.push(...addressesInText(line));
  return { urls: [...new Set(targets.urls)], perhaps: [...new Set(targets.perhaps)] };
}
