// Saving all of an event's orders as one CSV file, which the API gives in parts.

import { h, oneAtATime, setText } from "../lib/dom.js";
import { saveCsv } from "./csv-file.js";
import { words } from "./on-sale-list-words.js";
import { explain } from "./session-errors.js";

const NEXT_PART = /<([^>]+)>; rel="next"/;

/** @param {import("./on-sale-list.js").Sale} sale */
export function downloadButton(sale) {
  const note = h("p.muted.small", { role: "status" });

  /** Nothing is saved before the last part, so a file is never incomplete. */
  async function download() {
    const parts = [];
    let query = "?paged=true";
    try {
      while (query) {
        setText(note, words.downloading(parts.length + 1));
        const { body, headers } = await sale.slowRead(`/v1/events/${sale.id}/orders.csv${query}`);
        if (sale.left.aborted) return sale.say(words.downloadStopped);
        parts.push(body);
        const next = headers.get("link")?.match(NEXT_PART)?.[1];
        query = next ? new URL(next).search : "";
      }
    } catch (error) {
      return setText(note, `${words.nothingSaved} ${explain(error, words)}`);
    }
    saveCsv(`${sale.id}-orders`, parts);
    return setText(note, "");
  }

  return h(".row", {}, h("button", { onclick: oneAtATime(download) }, words.download), note);
}
