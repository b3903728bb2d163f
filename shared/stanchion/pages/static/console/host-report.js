// A service day's report, on screen and as a spreadsheet.

import { h } from "../lib/dom.js";
import { BYTE_ORDER_MARK, saveCsv } from "./csv-file.js";
import { openDialog } from "./host-controls.js";
import { shortQuote } from "./host-quote.js";
import { words } from "./host-words.js";

export async function openReport(stand) {
  const { session, path } = stand;
  let report = await session.call("GET", `${path}/report`);
  const dialog = openDialog(stand, words.report, { wide: true });
  const body = h("div.stack", {}, reportParts(report));
  const today = report.service_day;
  const day = h("input", { type: "date", required: true, value: today, min: "2000-01-01" });

  day.onchange = async () => {
    if (!day.validity.valid) return;
    const answer = await session.act(() => session.call("GET", `${path}/report?day=${day.value}`));
    if (answer?.service_day !== day.value) return;
    report = answer;
    body.replaceChildren(...reportParts(report));
  };

  const onclick = dialog.trying(async () => {
    const { location_id, service_day } = report;
    const csv = await session.call("GET", `${path}/report.csv?day=${service_day}`);
    saveCsv(`${location_id}-${service_day}`, [BYTE_ORDER_MARK, csv]);
  });

  const download = h("button", { onclick }, words.download);
  dialog.show(h("div.host-day", {}, h("label", {}, words.serviceDay, day), download), body);
}

function reportParts(report) {
  const total = ([name, label]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, rounded(report[name])));
  return [
    h("dl.facts.host-totals", {}, Object.entries(words.totals).map(total)),
    report.parties.length ? partyTable(report) : h("p.host-empty.muted", {}, words.emptyReport),
  ];
}

const rounded = (number) => (number === null ? words.none : Math.round(number));

function partyTable({ parties, timezone }) {
  const time = new Intl.DateTimeFormat("en", { timeStyle: "short", timeZone: timezone });
  const cells = ({ arrived_at, name, party_size, outcome, waited_minutes, ...party }) => [
    time.format(new Date(arrived_at)),
    h("bdi.host-name", {}, name || words.none),
    party_size,
    words.outcomes[outcome],
    party.quoted_min === null
      ? words.none
      : shortQuote({ min: party.quoted_min, max: party.quoted_max, likely: party.quoted_likely }),
    waited_minutes === null ? words.none : words.minutes(Math.round(waited_minutes)),
  ];
  const row = (tag, values) => h("tr", {}, ...values.map((value) => h(tag, {}, value)));
  const head = h("thead", {}, row("th", words.columns));
  const rows = h("tbody", {}, ...parties.map((party) => row("td", cells(party))));
  const scrollable = { tabindex: 0, role: "region", "aria-label": words.parties };
  return h("div.host-ledger", scrollable, h("table", {}, head, rows));
}
