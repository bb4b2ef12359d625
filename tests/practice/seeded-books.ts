/**
 * Made-up parish registers, and a reader who looks for a year in them. The benchmark's figures mean something only
 * while this file stays as it is: it was fixed before the search was written, and is never to be fitted to it.
 */

/** Mulberry32. */
export function randomFrom(seed) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (least, most) => least + next() * (most - least);
  const whole = (least, most) => Math.floor(between(least, most + 1));
  return {
    between,
    whole,
    chance: (odds) => next() < odds,
    oneOf: (items) => items[whole(0, items.length - 1)],
    normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
  };
}

/** How much paper each year takes. */
function paperByYear(random, years) {
  const growth = random.between(-0.005, 0.02);
  const paper = Array.from({ length: years }, (_, year) => {
    const epidemic = random.chance(0.04) ? random.between(2, 5) : 1;
    return Math.exp(growth * year + 0.25 * random.normal()) * epidemic;
  });
  // A new printed form mostly gives an entry more room.
  for (let changes = random.whole(0, 2); changes > 0; changes--) {
    const factor = random.chance(0.75) ? random.between(1.5, 3) : random.between(0.4, 0.8);
    for (let year = random.whole(1, years - 1); year < years; year++) paper[year] *= factor;
  }
  // A war, a vacant parish or lost leaves.
  for (let gaps = random.chance(0.35) ? random.whole(1, 2) : 0; gaps > 0; gaps--) {
    const from = random.whole(1, years - 2);
    paper.fill(0, from, Math.min(years - 1, from + random.whole(1, 8)));
  }
  return paper;
}

/** So many images of one run of years. Each is `{ from, to }`, or null for a blank leaf. */
function runOfYears(random, length, first, years) {
  const isBlank = Array.from(
    { length },
    (_, index) => index > 0 && index < length - 1 && random.chance(0.02),
  );
  const paper = paperByYear(random, years);
  const perImage = paper.reduce((sum, each) => sum + each) / isBlank.filter((blank) => !blank).length;
  let used = 0;
  const stretches = paper
    .map((each, index) => ({ year: first + index, start: used, end: (used += each / perImage) }))
    .filter(({ start, end }) => end > start);
  let written = 0;
  return isBlank.map((blank) => {
    if (blank) return null;
    const on = stretches.filter(({ start, end }) => start < written + 1 - 1e-6 && end > written + 1e-6);
    written++;
    return { from: on[0].year, to: on.at(-1).year };
  });
}

const VILLAGES = ['Lhota', 'Újezd', 'Březí', 'Chlum', 'Ostrov'];
const blanks = (length) => Array(length).fill(null);

/**
 * A book of 20 to 80 years between covers, often with unused leaves at its end. With `sections`, two to five
 * villages of unlike size each have a run of those years, and unused leaves after it. `images[0]` is image 1.
 */
export function seededBook(seed, { count = 300, sections = false } = {}) {
  const random = randomFrom(seed);
  const [first, years] = [random.whole(1650, 1860), random.whole(20, 80)];
  const front = random.whole(1, 4);
  const back = random.chance(0.15) ? random.whole(10, 40) : random.whole(1, 6);
  const names = sections ? VILLAGES.slice(0, random.whole(2, 5)) : [undefined];
  const sizes = names.map(() => random.between(1, 4));
  const images = blanks(front);
  names.forEach((section, index) => {
    const left = count - back - images.length;
    const share = Math.round((left * sizes[index]) / sizes.slice(index).reduce((sum, each) => sum + each));
    const unused = index === names.length - 1 ? 0 : random.whole(0, 4);
    const run = runOfYears(random, share - unused, first, years);
    images.push(...run.map((image) => image && { ...image, section }), ...blanks(unused));
  });
  images.push(...blanks(back));

  const all = names.flatMap((section) =>
    Array.from({ length: years }, (_, index) => ({ year: first + index, section })),
  );
  const has = (sought) => images.some((image) => shows(image, sought));
  const present = all.filter(has);
  return {
    count,
    /** As the catalogue gives them. */
    years: { from: first, to: first + years - 1 },
    images,
    present,
    /** Each year that the book has is as likely as any other, however little room it takes. */
    sought: random.oneOf(present),
  };
}

/**
 * A year is found once an image is read whose years, from its first entry to its last, include it.
 * The years of a gap thus lie on the one image that spans it.
 */
export function shows(image, { year, section }) {
  return image !== null && image.section === section && image.from <= year && year <= image.to;
}

/**
 * Reads what `choose(marks)` names, until the year is found or it names nothing. Every reading is a probe,
 * also that of a cover, a blank leaf, or an image that was read before.
 */
export function probe(book, sought, choose, read = (image) => book.images[image - 1]) {
  let marks = [];
  for (let probes = 0; probes <= 2 * book.count; probes++) {
    const image = choose(marks);
    if (image === undefined) return { found: false, probes, marks };
    const seen = read(image);
    const before = marks.find((mark) => mark.image === image);
    const years = seen ? { from: seen.from, to: seen.to } : undefined;
    const checked = before !== undefined && before.years?.from === years?.from;
    const mark = { image, kind: seen ? 'entries' : 'blank', section: seen?.section, years, checked };
    marks = [...marks.filter((each) => each !== before), mark];
    if (shows(seen, sought) && shows(book.images[image - 1], sought))
      return { found: true, probes: probes + 1, marks };
  }
  throw new Error(`The search for ${sought.year} does not end`);
}

/**
 * Plain bisection: the middle one of the unread images between the marks. It is told the order of the villages,
 * which the product is not.
 */
export function bisect({ count }, { year, section }) {
  return (marks) => {
    const side = (mark) =>
      VILLAGES.indexOf(mark.section) - VILLAGES.indexOf(section) || mark.years.from - year;
    const dated = marks.filter(({ years }) => years);
    const low = Math.max(0, ...dated.filter((mark) => side(mark) < 0).map(({ image }) => image));
    const high = Math.min(count + 1, ...dated.filter((mark) => side(mark) > 0).map(({ image }) => image));
    const unread = Array.from({ length: high - low - 1 }, (_, index) => low + 1 + index).filter(
      (image) => !marks.some((mark) => mark.image === image),
    );
    return unread[(unread.length - 1) >> 1];
  };
}

const seedsFrom = (first, length) => Array.from({ length }, (_, index) => first + index);
/** The search is tuned and tested on the first, and measured on the second. */
export const TUNING_SEEDS = seedsFrom(1, 1000);
export const MEASURING_SEEDS = seedsFrom(100_001, 200);
