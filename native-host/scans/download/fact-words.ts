import { Parser } from 'htmlparser2';
import type { BookFacts } from './image-list.ts';

/** What archives call each fact, in English, German, Czech, Slovak, Polish, French, Italian, Dutch and Swedish. */
const LABELS = {
  title: /^(?:title|titel|název|názov|tytuł|titre|intitulé|titolo)$/,
  callNumber:
    /^(?:shelf ?mark|call ?(?:number|no)|reference code|(?:bestell|archiv)?signatur|s[iy]gnat[uú]ra|cote|segnatura(?: attuale)?|collocazione|inventarisnummer|referenskod)$/,
  place:
    /^(?:place(?: of origin)?|parish|(?:entstehungs)?ort|pfarrei?(?:\/ort)?|gemeinde|farnosť?|farnost|obec|místo|parafia|miejscowość|lieu|commune|paroisse|comune|località|luogo|plaats|församling)$/,
  years:
    /^(?:dates?(?: statement| range| of origin| issued)?|covering dates|years?|laufzeit|datierung|datum|zeitraum|jahr|datace|časový rozsah|roky?|daty(?: skrajne)?|lata|dates extrêmes|période|années?|datazione|anno|estremi cronologici|datering|tid)$/,
  from: /^(?:datum von|beginn datumsbereich|date from|date range start|start date|datum od|data od)$/,
  to: /^(?:datum bis|ende datumsbereich|date to|date range end|end date|datum do|data do)$/,
  rights:
    /^(?:rights(?:\/license)?|licen[cs]e|lizenz|rechte|licencja|licenza|droits|terms of use|nutzungsbedingungen)$/,
};

const YEAR = /(?<!\d)(?:1\d|20)\d\d(?!\d)/g;
const ONE_DATE =
  /^\[?(?:(?:\d\d?[./ ]+)?(?:\d\d?|\p{L}+)[./ ]+)?\d{4}(?:[-/]\d\d[-/]\d\d(?:T[\d:.+Z-]+)?)?\]?$/u;
/** No fact is longer, and markup of any depth is then quick to read. */
const LONGEST_MARKUP = 20_000;

/** IIIF lets a value be HTML. */
export function withoutMarkup(value: string): string {
  if (!/<\/[a-z]|<(?:br|img|p)\b|&#?\w+;/i.test(value)) return value;
  let text = '';
  let isUnseen = false;
  const atTag = (name: string, opens: boolean): void => {
    if (/^(?:script|style)$/.test(name)) isUnseen = opens;
    if (/^(?:br|p|div|li)$/.test(name)) text += ' ';
  };
  new Parser({
    ontext: (part) => void (text += isUnseen ? '' : part),
    onopentagname: (name) => atTag(name, true),
    onclosetag: (name) => atTag(name, false),
  }).end(value.slice(0, LONGEST_MARKUP));
  return text;
}

/** `1784-1812` for dates in any spelling. What is not plainly dates, such as "1793-an IV", stays as it is. */
export function yearsIn(...dates: (string | undefined)[]): string | undefined {
  const texts = dates.flatMap((date) => date?.trim().slice(0, 200) ?? []).filter(Boolean);
  const years = texts.flatMap((text) => text.match(YEAR) ?? []).toSorted();
  const [first, last] = [years[0], years.at(-1)];
  if (first === undefined || (years.length === 1 && !texts.every((text) => ONE_DATE.test(text))))
    return texts.join(' - ') || undefined;
  return first === last ? first : `${first}-${last ?? ''}`;
}

/** The facts among labelled values. A label with several values, as in a list of books, gives none. */
export function labelledFacts(rows: [labels: string[], value: string][]): BookFacts {
  const plain = (label: string): string =>
    label
      .slice(0, 100)
      .normalize('NFC')
      .toLowerCase()
      .replace(/[\s:.]+/g, ' ')
      .trim();
  const named = rows.map(([labels, value]) => ({ labels: labels.map(plain), value: value.trim() }));
  function valueOf(pattern: RegExp): string | undefined {
    const found = named.filter(({ labels, value }) => value && labels.some((label) => pattern.test(label)));
    const [first] = found;
    const isRival = ({ labels, value }: (typeof named)[number]): boolean =>
      value !== first?.value && labels[0] === first?.labels[0];
    return found.some(isRival) ? undefined : first?.value;
  }
  return {
    title: valueOf(LABELS.title),
    callNumber: valueOf(LABELS.callNumber),
    place: valueOf(LABELS.place),
    years: yearsIn(valueOf(LABELS.from), valueOf(LABELS.to)) ?? yearsIn(valueOf(LABELS.years)),
    rights: valueOf(LABELS.rights),
  };
}

/** Each fact from the first that has it. */
export function mergedFacts(...sources: BookFacts[]): BookFacts {
  const given = sources.toReversed().flatMap((facts) => Object.entries<string | undefined>(facts));
  return Object.fromEntries(given.filter(([, value]) => value?.trim()));
}
