// A queue's day, on screen and as a spreadsheet.

import { h, oneAtATime, setText } from "../lib/dom.js";
import { words } from "./counter-words.js";
import { BYTE_ORDER_MARK, saveCsv } from "./csv-file.js";
import { explain } from "./session-errors.js";

/**
 * @typedef {object} Report
 * @property {string} day
 * @property {Record<string, number> | null} waits
 * @property {Record<string, {count: number, amount: string}>} holds
 */

/** @param {import("./counter-ticket.js").Session} session @param {string} queueId */
export function reportDialog(session, queueId) {
  const dialog = h("dialog.card.counter-report", { "aria-label": words.report });
  const day = h("input", { type: "date", required: true, min: "2000-01-01", onchange: load });
  const problem = h("p.notice.bad", { role: "alert" });
  const figures = h(".stack");
  const download = h("button", { onclick: oneAtATime(save) }, words.download);
  const done = h("button.primary", { autofocus: true, onclick: () => dialog.close() }, words.done);
  const heading = h(".row.spread", {}, h("h2", {}, words.report), h("label", {}, words.day, day));
  const buttons = h(".counter-pair", {}, download, done);
  dialog.append(h(".stack", {}, heading, problem, figures, buttons));

  /** An empty date asks for today, which only the server knows in the venue's time zone. */
  async function load() {
    const wanted = day.value;
    show(null);
    if (wanted && !day.validity.valid) return;
    try {
      const query = wanted && `?day=${wanted}`;
      const report = await session.call("GET", `/queues/${queueId}/report${query}`);
      if (day.value === wanted) show(report);
    } catch (error) {
      if (day.value === wanted) setText(problem, explain(error, words.refusals));
    }
  }

  /** @param {Report | null} report */
  function show(report) {
    setText(problem, "");
    figures.replaceChildren(...(report ? sections(report) : []));
    download.disabled = !report;
    if (report && !day.value) day.value = report.day;
  }

  async function save() {
    const wanted = day.value;
    try {
      const csv = await session.call("GET", `/queues/${queueId}/report.csv?day=${wanted}`);
      saveCsv(`${queueId}-${wanted}`, [BYTE_ORDER_MARK, csv]);
    } catch (error) {
      setText(problem, explain(error, words.refusals));
    }
  }

  function open() {
    day.value = "";
    dialog.showModal();
    load();
  }

  return { open, element: dialog };
}

/** @param {Report & Record<string, any>} report */
function sections(report) {
  const { waits, holds } = report;
  return [
    facts(words.reportTickets, (name) => report[name]),
    waits && facts(words.reportWaits, (name) => words.minutes(Math.round(Number(waits[name])))),
    holds.taken?.count && facts(words.reportHolds, (name) => holds[name]?.amount),
  ].filter(Boolean);
}

/**
 * @param {{title: string, labels: Record<string, string>}} section
 * @param {(name: string) => unknown} valueOf
 */
function facts({ title, labels }, valueOf) {
  const entries = Object.entries(labels).map(([name, label]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, valueOf(name))),
  );
  return h("section.stack.tight", {}, h("h3", {}, title), h("dl.facts", {}, entries));
}
