import type { XmlElement } from '@rgrove/parse-xml';
import { yearsIn } from './fact-words.ts';
import type { BookFacts } from './image-list.ts';
import { at, attribute, firstText, within } from './xml.ts';

/** The DFG-Viewer's short names. */
const LICENCES = new Map([
  ['pdm', 'Public Domain Mark'],
  ['reserved', 'All rights reserved'],
]);

/** The first part of the logical map that is described and is in this file. The series above it is in another. */
function bookDivision(mets: XmlElement): XmlElement | undefined {
  const map = within(mets, 'structMap').find((each) => /^logical$/i.test(attribute(each, 'TYPE')));
  let [division] = at(map, 'div');
  const isAbove = (each: XmlElement): boolean =>
    attribute(each, 'DMDID') === '' || at(each, 'mptr').length > 0;
  while (division && isAbove(division) && at(division, 'div').length === 1) [division] = at(division, 'div');
  return division;
}

function titleOf(mods: XmlElement | undefined): string | undefined {
  const titles = at(mods, 'titleInfo');
  const info = titles.find((each) => attribute(each, 'type') === '') ?? titles[0];
  const [article, title, ...parts] = ['nonSort', 'title', 'partNumber', 'partName'].map((name) =>
    firstText(at(info, name)),
  );
  return title && [article ? `${article} ${title}` : title, ...parts].filter(Boolean).join(', ');
}

function rightsOf(mets: XmlElement, mods: XmlElement | undefined): string | undefined {
  const use = at(mods, 'accessCondition').filter((each) =>
    /^use ?and ?reproduction$/i.test(attribute(each, 'type')),
  );
  const licence = firstText(within(mets, 'rightsMD').flatMap((each) => within(each, 'license')));
  return (
    use.map((each) => attribute(each, 'href')).find(Boolean) ??
    firstText(use) ??
    LICENCES.get(licence ?? '') ??
    licence
  );
}

/** From the book's MODS record, and the rights that the DFG-Viewer shows. */
export function metsFacts(mets: XmlElement): BookFacts {
  const division = bookDivision(mets);
  const ids = attribute(division, 'DMDID').split(/\s+/);
  const sections = at(mets, 'dmdSec');
  const own = sections.filter((section) => ids.includes(attribute(section, 'ID')));
  const [mods] = (own.length > 0 ? own : sections).flatMap((section) => within(section, 'mods'));
  // Another origin tells where and when the book was scanned.
  const origins = at(mods, 'originInfo').filter(
    (origin) =>
      !/digiti[sz]/i.test(attribute(origin, 'eventType')) &&
      at(origin, 'dateCaptured').length === 0 &&
      !/ele[ck]troni/i.test(firstText(at(origin, 'edition')) ?? ''),
  );
  const inOrigins = (path: string): XmlElement[] => origins.flatMap((origin) => at(origin, path));
  const datesAt = (path: string): string | undefined =>
    yearsIn(
      ...inOrigins(path)
        .slice(0, 50)
        .map(({ text }) => text),
    );
  const series = titleOf(at(mods, 'relatedItem').find((item) => attribute(item, 'type') === 'host'));
  const volume = [series, firstText(at(mods, 'part/detail/number'))].filter(Boolean).join(', ');
  const places = inOrigins('place/placeTerm').filter((term) => attribute(term, 'type') !== 'code');
  return {
    title: [titleOf(mods), series && volume, attribute(division, 'LABEL'), attribute(mets, 'LABEL')].find(
      Boolean,
    ),
    callNumber: firstText(at(mods, 'location').flatMap((location) => within(location, 'shelfLocator'))),
    place: firstText([...at(mods, 'subject/geographic'), ...places]),
    years: datesAt('dateCreated') ?? datesAt('dateIssued'),
    rights: rightsOf(mets, mods),
    statement: firstText(within(mets, 'rightsMD').flatMap((each) => within(each, 'owner'))),
  };
}
