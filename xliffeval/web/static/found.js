// The list of what was found, and the user's corrections to it.

import { announce, button, byId, counted, element, given } from "./elements.js";
import { showMessages } from "./messages.js";
import { saveForm } from "./server.js";

const MOST_ROWS = 200;
const LONG = 8;
const panel = byId("found");
let [rows, editable] = [[], false];
/** Rows of labels, by their file. */
const corrections = new Map();

export const decisions = () => [...corrections.values()];

export function decide(labels) {
  for (const label of labels) {
    const merged = Object.entries({ ...corrections.get(label.file), ...label }).filter(
      ([, value]) => value,
    );
    if (merged.length > 1) corrections.set(label.file, Object.fromEntries(merged));
    else corrections.delete(label.file);
  }
}

/** Of a file or folder that is gone, or of all. */
export function forgetDecisions(name) {
  for (const file of corrections.keys()) {
    if (!name || `${file.replace(/^\//, "")}/`.toLowerCase().startsWith(`${name}/`.toLowerCase()))
      corrections.delete(file);
  }
}

const distinct = (key) => [...new Set(rows.map((row) => row[key]).filter(Boolean))];

function totals() {
  const words = rows.reduce((sum, row) => sum + (row.counts ? row.words : 0), 0);
  const named = (key, noun) => {
    const values = distinct(key);
    return values.length > 3 ? counted(values.length, noun) : values.join(", ");
  };
  const jobs = distinct("job").length;
  const left = rows.filter(
    (row) => row.box === "inputs" && !row.counts && row.role !== "revision",
  ).length;
  const files = counted(rows.length, "file") + (left ? `, ${left} of them left out` : "");
  const parts = [
    files,
    jobs && counted(jobs, "job"),
    named("vendor", "vendor"),
    named("languages", "language pair"),
    words && counted(words, "word"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** A control that corrects one column of these rows. */
function corrector(column, some, whose) {
  const [first] = some;
  const value = some.length === 1 ? (first[column] ?? "") : "";
  if (!editable || !first.key) return column === "role" ? first.taken_for : value;
  const control = column === "role" ? element("select") : element("input", { spellcheck: false });
  if (column === "role") {
    const roles = [...(value ? [] : [["", ""]]), ...given.roles];
    const named = (role, words) => (role && role === value ? first.taken_for : words);
    control.append(...roles.map(([role, words]) => new Option(named(role, words), role)));
  }
  if (column === "vendor") control.setAttribute("list", "vendors");
  if (column === "vendor" && some.length === 1) control.placeholder = first.names.join(", ");
  control.addEventListener("change", () => {
    decide(some.map((row) => ({ file: row.key, [column]: control.value.trim() })));
    announce("changed");
  });
  const corrected = some.length === 1 && corrections.get(first.key)?.[column];
  return Object.assign(control, {
    value,
    ariaLabel: `The ${column} of ${whose}`,
    className: corrected ? "corrected" : "",
  });
}

function line(some, name, rest) {
  const cells = [
    element("bdi", {}, name),
    ...["role", "vendor", "job"].map((column) => corrector(column, some, name)),
    ...rest,
  ];
  const made = element(
    "tr",
    { className: some.length > 1 ? "all" : "" },
    ...cells.map((cell) => element("td", {}, cell)),
  );
  panel.querySelectorAll("th").forEach((heading, place) => {
    Object.assign(made.cells[place], { className: heading.className }).dataset.title =
      heading.textContent;
  });
  return made;
}

function fileLine(row) {
  // A package stays whole, so one of its members is only passed over.
  const isMember = editable && row.key && row.name !== row.file;
  const step = isMember
    ? { action: "label", rows: [{ file: row.key, role: given.passedOver }] }
    : { action: "remove", box: row.box, name: row.name };
  const remove = () => announce("step", step);
  const label = isMember ? `Leave out ${row.file}` : `Remove ${row.name} from the list`;
  const made = line([row], row.file, [
    row.languages ?? "",
    row.words?.toLocaleString("en") ?? "",
    button("×", remove, { ariaLabel: label, title: label, className: "quiet" }),
  ]);
  made.classList.toggle("unread", !row.counts);
  made.classList.toggle("held", Boolean(row.held));
  return made;
}

function draw() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const fitting = rows.filter((row) =>
    [row.file, row.vendor, row.job, row.taken_for].join("\n").toLowerCase().includes(wanted),
  );
  const open = fitting.filter((row) => row.key && row.box === "inputs");
  const lines = fitting.slice(0, MOST_ROWS).map(fileLine);
  if (editable && rows.length > LONG && open.length > 1)
    lines.unshift(line(open, `Set for all ${open.length} below`, ["", "", ""]));
  // The list is drawn anew after each correction, by when the user may be typing in the next cell.
  const active =
    panel.querySelector("tbody").contains(document.activeElement) && document.activeElement;
  const typed = active?.dataset?.typed;
  panel.querySelector("tbody").replaceChildren(...lines);
  const again =
    active &&
    [...panel.querySelectorAll("tbody [aria-label]")].find(
      (each) => each.ariaLabel === active.ariaLabel,
    );
  if (again && typed) again.replaceWith(active);
  (typed ? active : again)?.focus?.({ preventScroll: true });
  byId("unlisted").textContent =
    fitting.length > MOST_ROWS ? `The first ${MOST_ROWS} are listed. Search for the others.` : "";
}

/** Which folders are the vendors' depends on all that was dropped, so one more can rename them. */
function renamedVendors(found) {
  const vendors = new Map(found.map((row) => [row.key, row.vendor]));
  const renamed = rows.filter(
    (row) => row.key && row.vendor && vendors.has(row.key) && vendors.get(row.key) !== row.vendor,
  );
  if (found.length === rows.length || !renamed.length) return [];
  const [{ vendor, key }] = renamed;
  const text = `With this change, ${counted(renamed.length, "file")} got another vendor: “${vendor}” became “${vendors.get(key) ?? "nobody"}”.`;
  const labels = renamed.map((row) => ({ file: row.key, vendor: row.vendor }));
  return [
    {
      level: "note",
      text,
      steps: [{ words: "Keep the earlier vendors", action: "label", rows: labels }],
    },
  ];
}

export function showFound({ found, messages: said }, canCorrect) {
  const messages = [...(canCorrect ? renamedVendors(found) : []), ...said];
  [rows, editable] = [found, canCorrect];
  panel.hidden = !rows.length && !messages.length;
  panel.removeAttribute("aria-busy");
  panel.querySelector(".scroll").hidden = !rows.length;
  byId("totals").textContent = rows.length ? totals() : "";
  byId("filter").hidden = rows.length <= LONG && !byId("filter").value;
  byId("save-labels").hidden = byId("undo-labels").hidden = !corrections.size;
  byId("vendors").replaceChildren(...distinct("vendor").map((name) => new Option(name)));
  showMessages(byId("doubts"), messages);
  draw();
}

export function showReading(share) {
  panel.hidden = false;
  panel.ariaBusy = true;
  panel.querySelector(".scroll").hidden = !rows.length;
  if (!rows.length)
    for (const id of ["filter", "save-labels", "undo-labels"]) byId(id).hidden = true;
  byId("totals").textContent = `Reading the files… ${share ? `${Math.round(share * 100)}%` : ""}`;
}

export function findFile(name) {
  Object.assign(byId("filter"), { value: name, hidden: false }).focus();
  draw();
  panel.scrollIntoView({ block: "center" });
}

byId("filter").addEventListener("input", draw);
panel.addEventListener("input", ({ target }) => (target.dataset.typed = "yes"));
panel.addEventListener("change", ({ target }) => delete target.dataset.typed);
byId("undo-labels").addEventListener("click", () => {
  forgetDecisions();
  announce("changed");
});
byId("save-labels").addEventListener("click", () => saveForm("labels.csv", decisions()));
