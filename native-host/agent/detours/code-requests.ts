import { addressesInText } from '../addresses-in-text.ts';

const COMMENT = /^[ \t]*(?:#|\/\/).*/gm;
const WEB_CODE =
  /\b(?:import requests|from requests|requests\.\w|urllib[23]|urllib\.request|urlopen|urlretrieve|httpx|aiohttp|http\.client|axios|undici|playwright|puppeteer|selenium|webbrowser|scrapy|open-uri|Net::HTTP|LWP|curl_init|download\.file|open location)|\bfetch\s*\(|\bhttps?["')]*\.(?:get|request)\b/;
const STARTS_PROGRAMS = /\b(?:subprocess|system|popen|child_process|shell_exec)\b/;
const WEB_PROGRAM = /\b(?:curl|wget|xdg-open)\b/;
const WEB_CALL = /\b(?:(?:requests|httpx|axios)\.\w+|fetch|urlopen)\s*\(\s*(?:["'`](https?:\/\/[^\s"'`]+))?/g;

/** A call, with its first argument if that is an address or a name. */
const CALL = /(?<![\w.])([\w.]{1,80})\(\s*(?:\w{1,20}=)?(?:f?["'`](https?:\/\/[^\s"'`]+)|(\w+)\s*[,)])/g;
const NAMED_ADDRESS = /\b(\w{1,80})\s*(?:=|<-)\s*f?["'`](https?:\/\/[^\s"'`]+)/g;
/** The names under which libraries read what an address holds. */
const READER =
  /(?:^|\.)(?:(?:im|f)?read(?!line)\w*|read\.\w+|\w*open|load\w*|download\w*|fetch\w*|scrape\w*|from_?url|goto|visit|file_get_contents|Article|HTML|got|ky)$|(?:feedparser|html|etree)\.parse$|(?:session|client|driver|browser)\.get$/i;

/** The addresses that a script requests. One that it only prints, stores or takes apart is not among them. */
export function requestedByCode(script: string, given: () => string[]): string[] {
  const code = script.replace(COMMENT, '');
  const named = new Map([...code.matchAll(NAMED_ADDRESS)].map(([, name, url]) => [name, url]));
  const read = [...code.matchAll(CALL)].flatMap(([, callee = '', url, name]) =>
    READER.test(callee) ? (url ?? named.get(name) ?? []) : [],
  );
  const startsClient = STARTS_PROGRAMS.test(code) && WEB_PROGRAM.test(code);
  if (!startsClient && !WEB_CODE.test(code)) return read.flatMap(addressesInText);

  const aims = [...code.matchAll(WEB_CALL)].map(([, url]) => url ?? '');
  const areSpelledOut = !startsClient && aims.length > 0 && aims.every(Boolean);
  return (areSpelledOut ? [...read, ...aims] : [code, ...given()]).flatMap(addressesInText);
}
