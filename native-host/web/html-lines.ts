export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** What may stand between two pieces of text. Where several meet, the widest counts. */
const GAPS = ['', ' ', '\n', '\n\n'];
export const [SPACE, LINE, PARAGRAPH] = [1, 2, 3];

/** Text that grows at its end, with white space as a browser collapses it. */
export class Lines {
  private readonly parts: string[] = [];
  /** The gaps that were asked for before the first piece and after the last. */
  before = 0;
  after = 0;
  private atSeam = false;

  gap(width: number): void {
    this.after = Math.max(this.after, width);
    if (this.parts.length === 0) this.before = this.after;
  }

  /** Between two elements that a style sheet may set apart. A new word or number after it gets a space. */
  seam(): void {
    this.atSeam = true;
  }

  /** Two in a row leave an empty line. */
  lineBreak(): void {
    this.gap(this.after >= LINE ? PARAGRAPH : LINE);
  }

  /** A piece as it is, with a gap on both sides. */
  put(piece: string, gap = 0): void {
    this.gap(gap);
    if (piece === '') return;
    if (this.atSeam && /^[\p{L}\d:.,)][\p{Lu}\d[]/u.test(this.last() + piece.charAt(0))) this.gap(SPACE);
    this.atSeam = false;
    if (this.after > 0 && this.parts.length > 0) this.parts.push(GAPS[this.after] ?? '');
    this.parts.push(piece);
    this.after = gap;
  }

  /** Running text. A soft hyphen would hide a name from a search. */
  write(text: string): void {
    const spaced = text.replace(/[\u00ad\u200b]/g, '').replace(/\s+/g, ' ');
    if (spaced.startsWith(' ')) this.gap(SPACE);
    this.put(spaced.trim());
    if (spaced.endsWith(' ')) this.gap(SPACE);
  }

  /** A piece that stands for `inner`, with the gaps that were around that. */
  replace(inner: Lines, piece: string): void {
    this.gap(inner.before);
    this.put(piece);
    this.gap(inner.after);
  }

  /** The last character, unless a gap follows it. */
  last(): string {
    return this.after > 0 ? '' : (this.parts.at(-1)?.at(-1) ?? '');
  }

  text(): string {
    return this.parts.join('');
  }
}
