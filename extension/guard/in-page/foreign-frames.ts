/**
 * Chrome drops every debugger from a tab as another extension's frame loads in it, and sends the requests
 * that were paused. A frame that is taken out as it enters never loads. One in a shadow root is not seen here.
 */
export function dropForeignFrames(): void {
  for (const frame of [...document.getElementsByTagName('iframe')])
    if (frame.src.startsWith('chrome-extension:')) frame.remove();
}
