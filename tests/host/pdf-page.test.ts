import { expect, test } from 'vitest';
import { piecesOfScan } from '../../native-host/scans/capture/pdf-page.ts';
import { jpeg, scannedPdf } from '../practice/saved-files.ts';

const BOOK = 'https://archive.example/book.pdf';

test('the page that the address names is taken out of a PDF, byte for byte', async () => {
  const pdf = await scannedPdf([1, 2, 3]);
  for (const page of [1, 2, 3])
    expect(await piecesOfScan([pdf], `${BOOK}#page=${page}`)).toEqual([await jpeg(page)]);
});

test('a page that the PDF lacks, and a PDF that is cut short, are refused', async () => {
  const pdf = await scannedPdf([1, 2, 3]);
  for (const [bytes, page] of [
    [pdf, 0],
    [pdf, 4],
    [pdf.subarray(0, -3000), 1],
  ])
    await expect(piecesOfScan([bytes], `${BOOK}#page=${page}`)).rejects.toMatchObject({ code: 'damaged' });
});

test('an image keeps its bytes, whatever its address ends in', async () => {
  const image = await jpeg(1);
  expect(await piecesOfScan([image], 'https://archive.example/1.jpg#page=2')).toEqual([image]);
});
