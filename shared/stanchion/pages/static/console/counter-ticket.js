// One ticket: its QR code again, and what can be done with it out of turn.

import { h, oneAtATime } from "../lib/dom.js";
import { recall } from "../lib/memory.js";
import { qrCode } from "../lib/qr.js";
import { words } from "./counter-words.js";
import { explain } from "./session-errors.js";

/**
 * @typedef {{ticketId: string, queueId: string, number: number, holder: string, status: string}} Ticket
 * @typedef {{call: (method: string, url: string) => Promise<any>, toast: (text: string) => void}} Session
 */

/**
 * @param {Session} session
 * @param {(url: string, body?: object) => Promise<any>} post Reports a refusal by itself.
 * @param {(action: "serve" | "cancel", ticket: Ticket) => void} askToClose
 */
export function ticketDialog(session, post, askToClose) {
  const dialog = h("dialog.card", { "aria-label": words.ticket });
  const close = () => dialog.close();

  /** @param {string} label @param {() => Promise<void>} act */
  function primary(label, act) {
    const onclick = oneAtATime(() => act().then(close));
    return h("button.primary", { onclick }, label);
  }

  /** @param {string} label @param {"serve" | "cancel"} action @param {Ticket} ticket */
  function closer(label, action, ticket) {
    const onclick = () => {
      close();
      askToClose(action, ticket);
    };
    return h("button", { onclick }, label);
  }

  /** @param {Ticket} ticket */
  function whileWaiting(ticket) {
    const call = async () => {
      const body = { ticketId: ticket.ticketId, desk: recall("counter:desk")?.trim() || null };
      const answer = await post(`/call-next/${ticket.queueId}`, body);
      if (answer) session.toast(words.calledNow(answer.called));
    };
    return [closer(words.serveNow, "serve", ticket), primary(words.callNow, call)];
  }

  /** @param {Ticket} ticket */
  function onceCalled(ticket) {
    const putBack = async () => {
      const answer = await post(`/put-back/${ticket.ticketId}`);
      if (answer) session.toast(words.putBackNow(answer));
    };
    return [closer(words.cancelTicket, "cancel", ticket), primary(words.putBack, putBack)];
  }

  /** @param {Ticket} ticket @param {HTMLElement} code */
  async function drawCode({ ticketId }, code) {
    try {
      const { positionUrl } = await session.call("GET", `/tickets/${ticketId}`);
      const link = h("a", { href: positionUrl, target: "_blank" }, words.ticketLink);
      const hint = h("p.muted.small", {}, words.scan, h("br"), link);
      code.replaceChildren(await qrCode(positionUrl, words.qr), hint);
    } catch (error) {
      code.replaceChildren(h("p.notice.bad", { role: "alert" }, explain(error, words.refusals)));
    }
  }

  /** @param {Ticket} ticket */
  function open(ticket) {
    const code = h(".counter-code");
    const actions = ticket.status === "waiting" ? whileWaiting(ticket) : onceCalled(ticket);
    const heading = h(
      ".stack.tight",
      {},
      h("h2.counter-ticket", {}, words.ticketTitle(ticket.number)),
      h("p.counter-name", {}, h("bdi", {}, ticket.holder)),
    );
    const done = h("button.quiet", { autofocus: true, onclick: close }, words.done);
    const buttons = h(".counter-pair", {}, actions);
    dialog.replaceChildren(h(".stack.centered", {}, heading, code, buttons, done));
    dialog.showModal();
    drawCode(ticket, code);
  }

  return { open, element: dialog };
}
