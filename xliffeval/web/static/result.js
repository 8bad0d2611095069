// A task's result: its messages, its report and its downloads.

import { button, byId, element, given } from "./elements.js";
import { failure, showMessages } from "./messages.js";
import { ask, save } from "./server.js";

const MANY_SEGMENTS = 20_000;
const view = byId("view");
let shown = null;

/** The ticks apply to whatever is shown or fetched next, so they need no new run. */
function query(wholeResult = false) {
  const ticks = view.hidden ? [] : [...view.querySelectorAll("input:checked")];
  const parts = ticks.map((tick) => tick.name);
  if (byId("whose").value && !wholeResult) parts.push(`vendor=${byId("whose").value}`);
  return parts.join("&");
}

/** For the name of one vendor's own bill. */
function whose() {
  const { value } = byId("whose");
  if (!value) return "";
  return query().includes("anonymize") ? `-${Number(value) + 1}` : `-${shown.vendors[value]}`;
}

/** A large workbook takes a while to make, and a plain link would show nothing meanwhile. */
function download(words, name, isMain, wholeResult = false) {
  const made = button(words, async () => {
    Object.assign(made, { ariaDisabled: true, textContent: "Making it…" });
    await ask(`jobs/${shown.task}/${encodeURIComponent(name)}?${query(wholeResult)}`).then(
      (response) => save(response, wholeResult ? name : name.replace(".", () => `${whose()}.`)),
      (error) => showMessages(byId("messages"), [failure(error), ...shown.messages]),
    );
    Object.assign(made, { ariaDisabled: false, textContent: words });
  });
  return Object.assign(made, { className: isMain ? "primary" : "", title: name });
}

function downloads() {
  const { task, made, vendors, segments, isReport } = shown;
  const isRedacted = query(true) !== "";
  // What the command wrote itself holds the names and the text.
  const own = isRedacted
    ? []
    : made.map((name) => download(`Download ${name}`, name, !isReport, true));
  return [
    ...(isReport ? [] : own),
    download(
      isReport || !made.length ? "Download for Excel" : "Summary for Excel",
      `${task}.xlsx`,
      isReport || !made.length,
    ),
    download("As a web page", `${task}.html`),
    ...(vendors.length > 1
      ? [download("Each vendor’s own bill (ZIP)", "bills.zip", false, true)]
      : []),
    ...(isReport && segments ? [download("Segments (CSV)", "segments.csv")] : []),
    ...(isReport ? own : []),
  ];
}

function draw() {
  document.querySelector("iframe")?.remove();
  byId("downloads").replaceChildren(...downloads());
  const isLarge = shown.segments > MANY_SEGMENTS;
  byId("every").parentElement.hidden = !isLarge;
  const name = isLarge && !byId("every").checked ? "preview-summary" : "preview";
  const src = `${given.tab}/jobs/${shown.task}/${name}.html?${query()}`;
  byId("result").append(element("iframe", { src, title: shown.title }));
}

export function showResult(outcome) {
  if (outcome === shown) return;
  shown = outcome;
  document.querySelector("iframe")?.remove();
  byId("outcome").hidden = !outcome;
  if (!outcome) return;
  showMessages(byId("messages"), outcome.messages);
  byId("result").hidden = !outcome.title;
  if (!outcome.title) return;
  view.hidden = !outcome.isReport;
  byId("every").checked = false;
  const vendors = outcome.vendors.map((name, place) => new Option(`Only ${name}`, place));
  byId("whose").replaceChildren(new Option("All vendors", ""), ...vendors);
  byId("whose").hidden = vendors.length < 2;
  draw();
}

/** An outdated result stays in view, but must not be sent to anybody by mistake. */
export function markStale(isStale) {
  byId("stale").hidden = !(isStale && shown?.title);
  byId("result").disabled = isStale;
}

byId("result").addEventListener("change", draw);
