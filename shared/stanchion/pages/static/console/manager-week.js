// A week's report: choosing the week, and saving days as a spreadsheet.

import { h, oneAtATime, setText } from "../lib/dom.js";
import { saveCsv } from "./csv-file.js";
import { weekFigures } from "./manager-week-figures.js";
import { words } from "./manager-words.js";
import { explain } from "./session-errors.js";
import { addDays } from "./times.js";

/** @typedef {import("./manager-draft.js").Settings} Settings */


/**
 * A week is seven service days, and the latest ends with today.
 * @param {any} session
 * @param {Settings} location
 * @param {Settings[]} locations All of the key's.
 * @param {AbortSignal} left
 */
export function weekPane(session, location, locations, left) {
  if (!session.can("bookings:read")) return { element: h("p.notice", {}, words.mayNotRead) };

  const path = `/v1/locations/${location.id}/report`;
  const heading = h("h2", { "aria-live": "polite" });
  const earlier = h("button", { onclick: () => load(weeksAgo + 1) }, words.earlier);
  const later = h("button", { onclick: () => load(weeksAgo - 1) }, words.later);
  const body = h(".stack");
  const download = downloadCard(session, location, locations);
  let weeksAgo = 0;
  let showing = new AbortController();

  /** @param {number} wanted */
  async function load(wanted) {
    showing.abort();
    const { signal } = (showing = new AbortController());
    weeksAgo = wanted;
    later.disabled = weeksAgo === 0;
    body.ariaBusy = "true";
    try {
      // Only the server knows which service day it is, and that changes while a console is open.
      const last = addDays((await read(path)).service_day, -7 * wanted);
      const report = await read(`${path}?from=${addDays(last, -6)}&to=${last}`);
      if (signal.aborted) return;
      setText(heading, words.span(report.from, report.to));
      earlier.disabled = report.expired_days.length > 0;
      body.replaceChildren(...weekFigures(report, signal));
      download.suggest(report.by_day[0]?.service_day ?? report.from, report.to);
    } catch (error) {
      if (signal.aborted) return;
      const again = h("button", { onclick: () => load(wanted) }, words.tryAgain);
      setText(heading, words.week);
      body.replaceChildren(
        h("p.notice.bad", { role: "alert" }, explain(error)),
        h(".row", {}, again),
      );
    }
    body.ariaBusy = null;
  }

  /** @param {string} url */
  const read = async (url) => JSON.parse(await (await session.slowRead(url)).body.text());

  setText(heading, words.loading);
  left.addEventListener("abort", () => showing.abort());
  const header = h(".row.spread", {}, heading, h(".row", {}, earlier, later));
  return { element: h(".stack", {}, header, body, download.element), onShow: () => load(weeksAgo) };
}

/**
 * @param {any} session
 * @param {Settings} location
 * @param {Settings[]} locations
 */
function downloadCard(session, location, locations) {
  const dayInput = () => h("input", { type: "date", required: true, min: "2000-01-01" });
  const [from, to] = [dayInput(), dayInput()];
  const all = h("input", { type: "checkbox" });
  const failure = h("p.notice.bad", { role: "alert" });

  async function download() {
    setText(failure, "");
    const path = all.checked ? "/v1" : `/v1/locations/${location.id}`;
    try {
      const { body } = await session.slowRead(
        `${path}/report.csv?from=${from.value}&to=${to.value}`,
      );
      const name = all.checked ? "all-locations" : location.id;
      saveCsv(`${name}-${from.value}-to-${to.value}`, [body]);
    } catch (error) {
      const { code, message } = /** @type {{code: string, message: string}} */ (error);
      // A refused range's message is plain, though a location's id in it can look like a code.
      const isAboutRange = code === "invalid_request";
      setText(
        failure,
        isAboutRange ? words.sentence(message.replace(/^\w+: /, "")) : explain(error),
      );
    }
  }

  const element = h(
    "form.card.stack",
    { onsubmit: oneAtATime(download) },
    h("h2", {}, words.spreadsheet),
    h(
      ".manager-inline",
      {},
      h("label", {}, words.firstDay, from),
      h("label", {}, words.lastDay, to),
      h("button", {}, words.download),
    ),
    locations.length > 1 && h("label.check", {}, all, words.allLocations(locations.length)),
    failure,
  );
  return {
    element,
    /** @type {(first: string, last: string) => void} */
    suggest(first, last) {
      from.value = first;
      to.value = last;
    },
  };
}
