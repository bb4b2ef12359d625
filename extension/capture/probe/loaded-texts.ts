import { listenTo } from './instances.ts';

/** Gives `read` the text of each file that the page's scripts load from such an address. It makes no request. */
export function watchTexts(address: RegExp, read: (url: string, text: string) => void): void {
  const wanted = (given: unknown): string | undefined => {
    const url = new URL(given instanceof Request ? given.url : String(given), document.baseURI);
    return address.test(url.pathname) ? url.href : undefined;
  };
  listenTo(XMLHttpRequest.prototype, 'open', (request, [, given]) => {
    const url = wanted(given);
    if (url === undefined) return;
    const ended = (): void => {
      const answer: unknown = request.response;
      if (request.status === 200) read(url, typeof answer === 'string' ? answer : JSON.stringify(answer));
    };
    request.addEventListener('loadend', ended, { once: true });
  });
  listenTo(window, 'fetch', (_, [given], result) => {
    const url = wanted(given);
    if (url === undefined) return;
    (result as Promise<Response>)
      .then(async (response) => response.ok && read(url, await response.clone().text()))
      .catch(console.debug);
  });
}
