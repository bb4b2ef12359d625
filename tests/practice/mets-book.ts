const GROUPS = { THUMBS: 'THUMBS', DEFAULT: 'DEFAULT', MAX: 'scans' };

/** A book in the DFG-Viewer's profile, whose sharpest images are `/scans/N.jpg`. Only `ORDER` tells their order. */
export function metsFile(origin, { pages = 30 } = {}) {
  const backwards = Array.from({ length: pages }, (_, index) => pages - index);
  const each = (items, write) => items.map(write).join('\n');
  const described = (id, mods) =>
    `<mets:dmdSec ID="${id}"><mets:mdWrap><mets:xmlData><mods:mods>${mods}</mods:mods></mets:xmlData></mets:mdWrap></mets:dmdSec>`;
  const titled = (title) => `<mods:titleInfo><mods:title>${title}</mods:title></mods:titleInfo>`;
  const placed = (place) => `<mods:place><mods:placeTerm type="text">${place}</mods:placeTerm></mods:place>`;
  const file = (use, page) => `<mets:file ID="${use}${page}" MIMETYPE="image/jpeg">
    <mets:FLocat LOCTYPE="URL" xlink:href="${origin}/${GROUPS[use]}/${page}.jpg"/></mets:file>`;
  const uses = Object.keys(GROUPS);
  return `<mets:mets xmlns:mets="http://www.loc.gov/METS/" xmlns:mods="http://www.loc.gov/mods/v3"
    xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dv="http://dfg-viewer.de/">
  ${described('chapter', titled('Register'))}
  ${described(
    'book',
    `<mods:relatedItem type="host">${titled('Kirchenbücher')}</mods:relatedItem>${titled('Taufen')}
    <mods:originInfo eventType="digitization">${placed('Dresden')}<mods:dateCreated>2019</mods:dateCreated></mods:originInfo>
    <mods:originInfo>${placed('Lhota')}<mods:dateCreated point="start">01.05.1784</mods:dateCreated>
      <mods:dateCreated point="end">1812</mods:dateCreated></mods:originInfo>
    <mods:location><mods:shelfLocator> KB 7 </mods:shelfLocator></mods:location>`,
  )}
  <mets:amdSec><mets:rightsMD><dv:rights><dv:owner>Landesarchiv</dv:owner><dv:license>pdm</dv:license></dv:rights></mets:rightsMD></mets:amdSec>
  <mets:fileSec>${each(uses, (use) => `<mets:fileGrp USE="${use}">${each(backwards, (page) => file(use, page))}</mets:fileGrp>`)}</mets:fileSec>
  <mets:structMap TYPE="LOGICAL"><mets:div><mets:div DMDID="book"><mets:div DMDID="chapter"/></mets:div></mets:div></mets:structMap>
  <mets:structMap TYPE="PHYSICAL"><mets:div TYPE="physSequence">
  ${each(backwards, (page) => `<mets:div TYPE="page" ORDER="${page}">${each(uses, (use) => `<mets:fptr FILEID="${use}${page}"/>`)}</mets:div>`)}
  </mets:div></mets:structMap></mets:mets>`;
}
