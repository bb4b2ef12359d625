import { addressesInText } from '../addresses-in-text.ts';

const COMMENT = /^[ \t]*(?:#|\/\/).*/gm;
const WEB_CODE =
  /\b(?:import requests|from requests|requests\.\w|urllib[23]|urllib\.request|urlopen|urlretrieve|httpx|aiohttp|http\.client|axios|undici|playwright|puppeteer|selenium|webbrowser|scrapy|open-uri|Net::HTTP|M?(?:LWP|HTTP::Tiny|WWW::Mechanize)|http\.(?:Get|NewRequest)|curl_init|download\.file|open location)|\bfetch\s*\(|\bhttps?["')]*\.(?:get|request)\b/;
const STARTS_PROGRAMS = /\b(?:subprocess|system|popen|child_process|shell_exec)\b/;
const WEB_PROGRAM = /\b(?:curl|wget|xdg-open)\b/;
const WEB_CALL =
  /\b(?:(?:requests|httpx|axios)\.\w+|http\.Get|fetch|urlopen)\s*\(\s*(?:["'`](https?:\/\/[^\s"'`]+))?/g;

/** A call, with its first argument if that is an address or a name. */
const CALL = /(?<![\w.])([\w.]{1,80})\(\s*(?:\w{1,20}=)?(?:f?["'`](https?:\/\/[^\s"'`]+)|(\w+)\s*[,)])/g;
const NAMED_ADDRESS = /\b(\w{1,80})\s*(?:=|<-)\s*f?["'`](https?:\/\/[^\s"'`]+)/g;
/** The names under which libraries read what an address holds. */
const READER =
  /(?:^|\.)(?:(?:im|f)?read(?!line)\w*|read\.\w+|\w*open|load\w*|download\w*|fetch\w*|scrape\w*|from_?url|goto|visit|file_get_contents|Article|HTML|got|ky)$|(?:feedparser|html|etree)\.parse$|(?:session|client|driver|browser)\.get$/i;
const CONNECTION = /\bHTTPS?Connection\(\s*["']([\w.-]{1,200})/g;
const SQL_SOURCE = /\bselect\b[^;]{1,200}?\bfrom\s+'(https?:\/\/[^\s']+)/gi;

const GETS =
  /\b(?:(?:requests|httpx|axios|session|client|s)\.get|http\.Get|fetch|urlopen|urlretrieve)\(\s*\w/;
const OPENED_FILE = /\b(?:open|Open|Path|[rR]ead\w{0,10})\(\s*["']([^"'\n]{1,300})["'](?!\s*,\s*["'][wa])/g;

/** What a script is started with. */
interface Given {
  args: string[];
  fed: () => string[];
  textOf: (file: string) => string | undefined;
}

/** The addresses that a script requests. One that it only prints, stores or takes apart is not among them. */
export function requestedByCode(script: string, { args, fed, textOf }: Given): string[] {
  const code = script.replace(COMMENT, '');
  const named = new Map([...code.matchAll(NAMED_ADDRESS)].map(([, name, url]) => [name, url]));
  const read = [
    ...[...code.matchAll(CALL)].flatMap(([, callee = '', url, name]) =>
      READER.test(callee) ? (url ?? named.get(name) ?? []) : [],
    ),
    ...[...code.matchAll(SQL_SOURCE)].map(([, url = '']) => url),
    ...[...code.matchAll(CONNECTION)].map(([, host = '']) => `https://${host}/`),
  ];
  const startsClient = STARTS_PROGRAMS.test(code) && WEB_PROGRAM.test(code);
  if (!startsClient && !WEB_CODE.test(code)) return read.flatMap(addressesInText);

  const aims = [...code.matchAll(WEB_CALL)].map(([, url]) => url ?? '');
  const areSpelledOut = !startsClient && aims.length > 0 && aims.every(Boolean);
  const urls = [...read, ...(areSpelledOut ? aims : [code, ...args, ...fed()])].flatMap(addressesInText);
  if (urls.length > 0 || !GETS.test(code)) return urls;

  // It fetches, and has no address from anywhere else: so it takes them from its files.
  const files = [...args, ...[...code.matchAll(OPENED_FILE)].map(([, file = '']) => file)];
  return files.map(textOf).flatMap((text) => (text && text !== script ? addressesInText(text) : []));
}
