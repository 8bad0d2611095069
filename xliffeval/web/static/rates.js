// The form for rates. Each card is one of the scopes that rates.py describes.

import { announce, byId, element, given } from "./elements.js";
import { saveForm } from "./server.js";

const NAMED = {
  repetition: "Repetitions",
  mt: "MT",
  scratch: "No suggestion",
  revision: "Revision",
  "non-translatable": "Non-translatable",
};
const USUAL = {
  bands: ["101", "100", "95-99", "85-94", "75-84", "50-74"],
  steps: ["100", "95-99", "85-94", "75-84"],
};
const KINDS = { all: "For everybody", vendor: "For a vendor", pair: "For a language pair" };
const isRange = (name) => /^\d|^$/.test(name);
const cards = byId("cards");
/** Each card's keys that have no field, which are kept as they came. */
const unshown = new WeakMap();

function cell(grid, name, percent) {
  const title = NAMED[name] ?? name;
  const heading = isRange(name)
    ? element(
        "span",
        {},
        element("input", { value: name, ariaLabel: "Range" }),
        grid === "bands" ? "%\u00a0match" : "score",
      )
    : element("span", {}, title);
  const placeholder = name === "revision" ? "unpaid" : "";
  const paid = element("input", {
    value: percent,
    placeholder,
    inputMode: "decimal",
    ariaLabel: `Percent paid for ${title}`,
  });
  const made = element(
    "div",
    { className: "cell" },
    heading,
    element("span", {}, "pays", paid, "%"),
  );
  made.dataset.band = name;
  return made;
}

function fillGrids(card, scope) {
  for (const grid of card.querySelectorAll("[data-grid]")) {
    const kind = grid.dataset.grid;
    const percents = new Map(scope[kind]);
    const own = (scope[kind] ?? []).map(([name]) => name);
    const ranges = own.some(isRange) ? own.filter(isRange) : USUAL[kind];
    const named =
      kind === "bands"
        ? new Set([
            "repetition",
            "mt",
            "non-translatable",
            "revision",
            ...own.filter((name) => !isRange(name)),
          ])
        : [];
    grid.replaceChildren(
      ...[...ranges, ...named].map((name) => cell(kind, name, percents.get(name) ?? "")),
    );
  }
  card.querySelector("[data-key=metric]").value = scope.metric ?? "";
}

function addCard(kind, scope = {}) {
  const card = byId("card").content.firstElementChild.cloneNode(true);
  card.querySelector("legend").textContent = KINDS[kind];
  for (const part of card.querySelectorAll("[data-for]")) {
    if (!part.dataset.for.split(" ").includes(kind)) part.remove();
  }
  const rest = { ...scope };
  for (const control of card.querySelectorAll("[data-key]")) {
    control.value = rest[control.dataset.key] ?? control.value;
    delete rest[control.dataset.key];
  }
  unshown.set(card, rest);
  if (kind !== "all") card.querySelector("[data-key=rate]").placeholder = "As above";
  card
    .querySelector("[data-preset]")
    .append(...Object.keys(given.presets).map((name) => new Option(name)));
  fillGrids(card, scope);
  cards.append(card);
  return card;
}

function scopeOf(card) {
  const scope = { ...unshown.get(card) };
  for (const control of card.querySelectorAll("[data-key]"))
    scope[control.dataset.key] = control.value;
  for (const grid of card.querySelectorAll("[data-grid]")) {
    const rows = [...grid.children].map((each) => {
      const inputs = [...each.querySelectorAll("input")].map((input) => input.value);
      return inputs.length > 1 ? inputs : [each.dataset.band, inputs[0]];
    });
    scope[grid.dataset.grid] = rows.filter(([, percent]) => percent.trim());
  }
  return scope;
}

export const scopes = () => [...cards.children].map(scopeOf);
export const hasRates = () =>
  scopes().some((scope) => scope.rate || scope.bands.length || scope.vendor);

export function setRates(all = [{}]) {
  cards.replaceChildren();
  for (const scope of all) addCard(scope.source ? "pair" : scope.vendor ? "vendor" : "all", scope);
  refresh();
}

/** A folded card says what it holds. */
function refresh() {
  for (const card of cards.children) {
    const scope = scopeOf(card);
    const parts = scope.bands.map(
      ([name, percent]) => `${NAMED[name] ?? `${name.replace("%", "")}% match`}: ${percent.replace("%", "")}%`,
    );
    if (scope.metric) parts.push("MT by its score");
    if (scope.minimum) parts.push(`minimum ${scope.minimum}`);
    if (scope.minimum_per_job) parts.push(`${scope.minimum_per_job} a job`);
    card.querySelector(".digest").textContent = parts.join(" · ");
    card.querySelector(".steps").hidden = !scope.metric;
  }
}

byId("rates").addEventListener("input", ({ target }) => {
  if ("preset" in target.dataset && target.value)
    fillGrids(target.closest(".card"), given.presets[target.value]);
  refresh();
});

byId("rates").addEventListener("click", ({ target }) => {
  const { add, more, remove, save: suffix } = target.dataset;
  const card = target.closest(".card");
  if (add) addCard(add).querySelector("input").focus();
  if (more)
    card
      .querySelector(`[data-grid=${more}]`)
      .appendChild(cell(more, "", ""))
      .querySelector("input")
      .focus();
  if (remove !== undefined) {
    card.remove();
    byId("rates").querySelector("[data-add]").focus();
    announce("changed");
  }
  if (suffix) saveForm(`rates.${suffix}`, scopes());
});

setRates();
