// Saving a spreadsheet that the API has sent.

import { h } from "../lib/dom.js";

/** Decoding an answer as text drops it, and without it Excel misreads accents. */
export const BYTE_ORDER_MARK = "\ufeff";
const KEEP_FILE_MS = 60_000;

/** @param {string} name Without its extension. @param {BlobPart[]} parts */
export function saveCsv(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  h("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
