import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { storeBook, UNDESCRIBED } from '../../../native-host/research/books.ts';
import { addTask } from '../../../native-host/research/tasks.ts';
import { downloadImages } from '../../../native-host/scans/download/downloader.ts';
import { listIn } from '../../../native-host/scans/download/list-text.ts';
import { orderOf } from '../../../native-host/scans/download/order.ts';
import { vouch } from '../../../native-host/store/tiers.ts';
import { startArchive } from '../../practice/archive.ts';
import { scan } from '../../practice/scans.ts';
import { manifestPages, metsPages } from '../../rig/list-oracle.ts';
import { answer, webDesk } from '../../rig/web-desk.ts';

const FOLDER = process.env.PUBLIC_LISTS;
const HOST = 'lists.example';
const files = FOLDER
  ? readdirSync(FOLDER, { recursive: true })
      .filter((name) => /\.(?:json|xml)$/.test(name))
      .sort()
  : [];

const bare = (url) => url.replace(/#.*|\/(?:info\.json)?$/, '');

/** The pages by the oracle, which may itself fail on a damaged file. */
function pagesOf(name, text) {
  try {
    return name.endsWith('.json') ? manifestPages(text) : metsPages(text);
  } catch {
    return [];
  }
}

describe.skipIf(!FOLDER)('the manifests and METS files in the folder PUBLIC_LISTS', () => {
  const figures = {};
  const withheld = [];
  let archive;
  beforeAll(async () => {
    archive = await startArchive();
    const picture = await scan(1, 2000, 300).jpeg();
    archive.route(null, /^\/(?!robots\.txt)/, answer('image/jpeg', picture));
    archive.route(null, /\/info\.json$/, answer('application/json', '{}'));
  });
  afterAll(async () => {
    console.table(figures);
    console.log(withheld.join('\n'));
    await archive.close();
  });

  /** Downloads one image from the book's address alone. Whatever its host, the socket goes to the practice archive. */
  async function download(bytes, number, url) {
    const desk = webDesk(archive);
    archive.route(HOST, /^\/list$/, answer(null, bytes));
    for (const host of [HOST, new URL(url).hostname]) vouch(desk.machine, host);
    storeBook(desk.research, { ...UNDESCRIBED, title: 'Book', url: `https://${HOST}/list` });
    addTask(desk.research, 'Read it', 'search', [1]);
    return downloadImages(desk.caller(), orderOf(desk.research, 'T1', `B1:${number}`), undefined);
  }

  test('are there', () => expect(files).not.toEqual([]));

  test.each(files)('%s', async (name) => {
    const bytes = readFileSync(join(FOLDER, name));
    const text = new TextDecoder().decode(bytes);
    const pages = pagesOf(name, text).map((urls) => urls.map(bare));
    const row = (figures[name.split(sep)[0]] ??= {
      files: 0,
      read: 0,
      images: 0,
      downloaded: 0,
      'no book': 0,
      refused: 0,
      'pages refused': 0,
    });
    row.files++;
    let list;
    try {
      list = listIn(text, undefined);
    } catch (error) {
      expect(error.code).toBe('bad-source');
      const isBook = pages.some((urls) => urls.length > 0);
      row[isBook ? 'refused' : 'no book']++;
      if (isBook) withheld.push(`${name}: ${error.message}`);
      // A book is refused only for a reason that the manual names.
      if (isBook)
        expect(error.message).toMatch(/changes with time|several pictures|order of its pages|damaged/);
      return;
    }

    expect(list.count).toBe(pages.length);
    row.read++;
    let last;
    for (const [index, urls] of pages.entries()) {
      const target = list.targetOf(String(index + 1), 0);
      if (target) {
        expect(urls, `image ${index + 1}`).toContain(bare(target.url));
        row.images++;
        last = { number: index + 1, urls };
      } else if (urls.length > 0) {
        const lack = list.lackOf(String(index + 1), 0);
        expect(lack, `image ${index + 1}`).toMatch(
          /changes with time|several pictures|placeholder|other pages share/,
        );
        row['pages refused']++;
        withheld.push(`${name}, page ${index + 1}: ${lack}`);
      }
    }
    if (!last) return;
    const { taken, failure } = await download(
      bytes,
      last.number,
      bare(list.targetOf(String(last.number), 0).url),
    );
    if (failure) {
      // The list of archives closes some of the hosts, and some files name a private one.
      expect(failure.code, failure.message).toMatch(
        /^(?:forbidden|manual-only|browser-only|needs-permission|private-address)$/,
      );
      withheld.push(`${name}: not downloaded, ${failure.code}`);
      return;
    }
    expect(last.urls.filter((url) => `${bare(taken[0].source.imageUrl)}/`.startsWith(`${url}/`))).not.toEqual(
      [],
    );
    row.downloaded++;
  });
});
