/** What a tab shows in place of a page that is held or refused. The agent reads it, so it is English. */
export interface Notice {
  title: string;
  reason: string;
  advice: string;
  code?: string;
  url?: string;
  /** It gives way to the archive's page by itself. */
  waits?: boolean;
}

/** The id of a notice's root element. */
export const NOTICE_MARK = 'strom-guard-page';
/** The id by which our script in the tab knows a notice that `waits`. */
export const WAITS_MARK = 'strom-guard-waits';

/** The page stands under the archive's address, so it may load nothing and share nothing with it. */
export const NOTICE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'",
};

const STYLE = `:root{color-scheme:light dark;font:17px/1.55 system-ui,sans-serif}
body{max-width:40rem;margin:12vh auto;padding:0 1.5rem;overflow-wrap:anywhere}h1{font-size:1.6rem;margin:.2rem 0 1rem}
small{opacity:.75}#advice{padding:.9rem 1.1rem;border-radius:.5rem;background:light-dark(#eef3ee,#24302a)}`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function noticePage({ title, reason, advice, code, url, waits }: Notice): string {
  const details = [url, code && `Code: ${code}`].flatMap((line) => (line ? escaped(line) : []));
  return `<!doctype html><html lang="en" id="${NOTICE_MARK}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><title>strom-guard: ${escaped(title)}</title><style>${STYLE}</style>
<main${waits ? ` id="${WAITS_MARK}"` : ''}><small>strom-guard</small><h1>${escaped(title)}</h1><p>${escaped(reason)}</p>
${advice && `<p id="advice">${escaped(advice)}</p>`}<p><small>${details.join('<br>')}</small></p>
<p><small>This tab belongs to the agent. To use it yourself, click the strom-guard icon and choose Take over.</small></p></main></html>`;
}
