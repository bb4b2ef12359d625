/** All that it takes to write a recipe, for a reader who has only the command's help or the tool's description. */
export const RECIPE_KEYS = `A recipe is JSON: {"id": "my-archive", "images": {…}, "books": {…}}, with either part or both, and perhaps "note" and "encoding".
Both parts have:
  at       the addresses that it is for: "archive.example/book/*" (a start; * is anything, $ the end), or a list of such
  each     the selector of one entry: CSS in HTML (:contains(text) works), keys with dots in JSON
  address  in an entry: the address of its image, or of its book
  next     the link to the list's next page
  count    how many entries the archive says that there are
  list     the link to the list, where that is another page or a JSON file
  data     JSON in a script, in which "each" then looks: {"select": "script", "after": "var pages ="}
  facts    title, callNumber, place, years, rights, statement: on the book's page, or for "books" in each entry, with count
"images" also has:
  position  in an entry: the number that the archive shows for it; with "first": 0 where it counts from 0
  label     in an entry: a name such as 9a
  page      where an entry leads to a page: {"address", "position", "count"} on that page
All but at, each and first are a selector, or {"select", "attribute", "after", "before"}; with no "select", the entry itself.
Only at, each, address and a listed book's title are required. Numbers are confirmed only with a position and a count.
An address is taken whole from the page. Nothing is put together or decoded.`;
