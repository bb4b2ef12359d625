/**
 * Each file of `viewer-pages/` exports `mount(archive)`, which serves its pages by `mountViewer`, and `CASES`.
 * A case has
 *
 * - `title`, `name` and perhaps `query`: its page is `/viewer/<name>/<image>?<query>`, in a book of `count` images;
 * - `reach(agent, tab, image)`, where the address alone does not bring the image: what an agent does then;
 * - `position: false`, where the page does not say where it stands;
 * - `spreads: true`, where it shows images 2 and 3, 4 and 5 and so on side by side;
 * - `scrolls: true`, where a part of the images before and after may be in view as well;
 * - `benchOnly: true`, where the tests leave it to the benchmark;
 * - `needsCount: true`, where it is turned only once the book's count is recorded;
 * - `refused`, the code, where a save is known to be refused;
 * - `leafs: false`, where it cannot be turned, or `'by one'`, where only to a neighbour;
 * - `size`, where the scans need another than the usual one.
 */
export const FAMILIES = Object.values(import.meta.glob('./viewer-pages/*.ts', { eager: true }));

export const BOOK_CASES = FAMILIES.flatMap(({ CASES }) => CASES);
