// Which task is open, and what follows from each thing that the user does.

import { drawBoxes, held } from "./boxes.js";
import { byId, given, listen } from "./elements.js";
import {
  bringToView,
  boxesOf,
  fieldOf,
  formOf,
  nameFoldedSettings,
  setValue,
  share,
  valuesOf,
} from "./forms.js";
import { decide, decisions, findFile, forgetDecisions, showFound, showReading } from "./found.js";
import { failure, showMessages } from "./messages.js";
import { hasRates, scopes, setRates } from "./rates.js";
import { markStale, showResult } from "./result.js";
import { ask, follow, send } from "./server.js";

const NOTHING = { found: [], messages: [] };
const heartbeat = setInterval(() => fetch("alive").catch(() => {}), 60_000);
/** Each task's last result, with the order that it was made of. */
const outcomes = new Map();
let task = "";
let running = null;
let surveyed = "";
/** While an example is loaded, its rates. */
let example = null;
let changes = Promise.resolve();

const remark = (...messages) => showMessages(byId("remarks"), messages);
function hasOwnWork() {
  if (example !== null) return example !== JSON.stringify(scopes());
  return Object.values(held).flat().length > 0 || outcomes.size > 0 || hasRates();
}

/** All that a result depends on. */
function orderOf(key) {
  return {
    values: valuesOf(key),
    rates: fieldOf(key, "rates") ? scopes() : [],
    decisions: fieldOf(key, "labels") && boxesOf(key).includes("inputs") ? decisions() : [],
    files: boxesOf(key).map((box) => held[box] ?? []),
  };
}

function open(key) {
  const screen = formOf(key) ?? byId("home");
  if (!screen.hidden) return;
  if (task) remark();
  task = screen.dataset.task ?? "";
  for (const each of document.querySelectorAll(".screen")) each.hidden = each !== screen;
  document.querySelector("nav").hidden = !task;
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#${task}` ? "page" : null;
  document.querySelector("nav [aria-current]")?.scrollIntoView({ inline: "center" });
  document.title = task ? `${screen.querySelector("h1").textContent} – xliffeval` : "xliffeval";
  placeShared(screen);
  screen.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
  changed();
}

function placeShared(screen) {
  for (const id of ["notes", "found", "rates"]) {
    (screen.querySelector(`[data-slot=${id}]`) ?? byId("shelf")).append(byId(id));
  }
}

function refresh() {
  const isStale = outcomes.has(task) && outcomes.get(task).order !== JSON.stringify(orderOf(task));
  // An error is about what has since been changed.
  if (isStale && !outcomes.get(task).title) outcomes.delete(task);
  const outcome = outcomes.get(task) ?? null;
  byId("working").hidden = running?.task !== task;
  byId("example").hidden = example === null;
  byId("carried").hidden = example !== null || !held.inputs?.length;
  showResult(running?.task === task ? null : outcome);
  if (!task) return;
  markStale(isStale);
  // An up-to-date result gives the warnings itself.
  byId("doubts").classList.toggle("said", outcome?.title != null && !isStale);
  hideRepeatedErrors();
  nameFoldedSettings(task, hasRates());
}

function hideRepeatedErrors() {
  const said = outcomes.get(task)?.messages.map(({ text }) => text) ?? [];
  for (const error of byId("doubts").querySelectorAll(".error"))
    error.hidden = said.includes(error.querySelector("p").textContent);
}

/** Lists the files anew, if anything has changed that bears on how they are read. */
async function survey() {
  if (!task || !formOf(task).querySelector("[data-slot=found]")) return;
  const order = orderOf(task);
  const shared = [...formOf(task).querySelectorAll("[data-shared]")].map((control) => control.name);
  order.values = Object.fromEntries(shared.map((name) => [name, order.values[name]]));
  order.rates = order.rates
    .filter(({ vendor }) => vendor)
    .map(({ vendor, source, target, aliases }) => ({ vendor, source, target, aliases }));
  const mine = JSON.stringify([task, order]);
  if (mine === surveyed) return;
  surveyed = mine;
  const canCorrect = fieldOf(task, "labels") !== null;
  if (!held.inputs?.length) return showFound(NOTHING);
  showReading(0);
  const found = await follow(
    "found",
    task,
    order,
    () => surveyed === mine,
    ({ share }) => showReading(share),
  ).catch((error) => ({ ...NOTHING, messages: [failure(error)] }));
  if (found && surveyed === mine) showFound(found, canCorrect);
  hideRepeatedErrors();
}

function showProgress({ share, file }) {
  const bar = document.querySelector("progress");
  if (share > 0 && share < 1) bar.value = share;
  else bar.removeAttribute("value");
  byId("doing").textContent = file && share < 1 ? `Working on ${file}` : "Working out the figures…";
}

function cancel() {
  if (running?.hasStarted) ask(`jobs/${running.task}`, "DELETE").catch(() => {});
  outcomes.delete(running?.task);
  running = null;
}

async function run() {
  if (running?.task !== task) cancel();
  const mine = (running = { task });
  showProgress({});
  refresh();
  byId("working").scrollIntoView({ block: "nearest" });
  await changes;
  if (running !== mine) return;
  const order = orderOf(mine.task);
  const onProgress = (status) => showProgress(Object.assign(mine, { hasStarted: true }, status));
  const outcome = await follow(
    mine.task,
    mine.task,
    order,
    () => running === mine,
    onProgress,
  ).catch((error) => ({ messages: [failure(error)] }));
  if (running !== mine) return;
  running = null;
  const isReport = "report" in formOf(mine.task).dataset;
  outcomes.set(mine.task, { ...outcome, task: mine.task, order: JSON.stringify(order), isReport });
  refresh();
  if (task !== mine.task) return;
  byId("outcome").focus({ preventScroll: true });
  byId("outcome").scrollIntoView({ block: outcome.title ? "start" : "nearest" });
}

/** Changes to the boxes take turns, so that their answers arrive in order. */
function change(act) {
  changes = changes.then(act).catch((error) => remark(failure(error)));
  return changes;
}

function accept({ boxes, messages, rates }) {
  drawBoxes(boxes);
  for (const [name, loaded] of rates) {
    if (hasRates()) {
      const steps = [{ words: `Use the rates in ${name}`, action: "rates", scopes: loaded }];
      messages.push({
        level: "warning",
        text: `${name} was not loaded, as the form already holds rates.`,
        steps,
      });
    } else {
      setRates(loaded);
      messages.push({ level: "note", text: `The rates were loaded from ${name}.` });
    }
  }
  remark(...messages);
  changed();
}

async function startAfresh() {
  running = null;
  surveyed = "";
  // Invented rates must never price real work, but rates that the user has typed over are theirs.
  if (example === JSON.stringify(scopes())) setRates();
  example = null;
  outcomes.clear();
  forgetDecisions();
  showFound(NOTHING);
  const typed = scopes();
  for (const form of document.querySelectorAll("form.screen")) form.reset();
  setRates(typed);
  accept(await (await ask(`boxes?task=${task || "bill"}`, "DELETE")).json());
}

async function addFiles({ box, things }) {
  const dropped = await Promise.resolve(things).catch(() => {
    throw new Error("These files could not be opened. Try the Choose buttons.");
  });
  if (!dropped.flat().length)
    return remark({ level: "warning", text: "There was no file in that." });
  if (example !== null) await startAfresh();
  remark({ level: "note", text: "Taking the files…" });
  accept(await send(task || "bill", box, dropped));
}

async function loadExample(key) {
  await startAfresh();
  setRates();
  location.hash = key;
  open(key);
  remark({ level: "note", text: "Getting the example ready…" });
  const answer = await (await ask(`example?task=${key}`, "POST")).json();
  for (const [name, value] of Object.entries(answer.values)) setValue(key, name, value);
  setRates(answer.rates[0]?.[1]);
  example = JSON.stringify(scopes());
  accept({ ...answer, rates: [] });
  run();
}

async function changeBox({ action, box, name, to }) {
  if (action === "remove") forgetDecisions(name);
  accept(
    await (await ask(`boxes/${box}/${action}?task=${task || "bill"}`, "POST", { name, to })).json(),
  );
}

function changed() {
  refresh();
  survey();
}

function settled() {
  const hasRun = outcomes.has(task);
  changed();
  if (hasRun) run();
}

/** What a message's button can do. */
const STEPS = {
  remove: (step) => change(() => changeBox(step)),
  keep: (step) => change(() => changeBox(step)),
  move: (step) => change(() => changeBox(step)),
  task: ({ name }) => (location.hash = name),
  show: ({ name }) => bringToView(fieldOf(task, name) ?? formOf(task)),
  find: ({ name }) => findFile(name),
  set({ name, value }) {
    setValue(task, name, value);
    settled();
  },
  label({ rows }) {
    decide(rows);
    settled();
  },
  rates(step) {
    setRates(step.scopes);
    remark();
    changed();
  },
};

async function quit() {
  clearInterval(heartbeat);
  removeEventListener("beforeunload", askFirst);
  [running, surveyed] = [null, ""];
  await fetch("quit", { method: "POST" }).catch(() => {});
  document.querySelector("main").remove();
  byId("quit").hidden = true;
  byId("stopped").hidden = false;
}

function askFirst(event) {
  if (hasOwnWork()) event.preventDefault();
}

listen("files", (files) => change(() => addFiles(files)));
listen("step", (step) => STEPS[step.action](step));
listen("changed", changed);
listen("failed", (error) => {
  remark(failure(error));
  byId("remarks").scrollIntoView({ block: "center" });
});

for (const form of document.querySelectorAll("form.screen")) {
  form.addEventListener("input", ({ target }) => {
    share(target);
    refresh();
  });
  form.addEventListener("change", survey);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Enter in the list of files only ends a correction.
    if (!byId("found").contains(document.activeElement)) run();
  });
}
for (const each of document.querySelectorAll("[data-example]")) {
  const key = each.dataset.example;
  each.addEventListener("click", () => {
    // An example never takes the place of the user's own work.
    if (hasOwnWork()) window.open(`?example#${key}`, "_blank", "noopener");
    else change(() => loadExample(key));
  });
}
byId("example")
  .querySelector("button")
  .addEventListener("click", () => change(startAfresh));
byId("stale").querySelector("button").addEventListener("click", run);
byId("cancel").addEventListener("click", () => {
  cancel();
  refresh();
});

const dialog = document.querySelector("dialog");
byId("quit").addEventListener("click", () => dialog.showModal());
dialog.addEventListener("close", () => dialog.returnValue === "quit" && quit());
addEventListener("beforeunload", askFirst);
addEventListener("pagehide", () =>
  fetch(given.tab, { method: "DELETE", keepalive: true }).catch(() => {}),
);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("hashchange", () => open(location.hash.slice(1)));

placeShared(byId("home"));
open(location.hash.slice(1));
if (location.search === "?example" && task) {
  history.replaceState(null, "", location.pathname + location.hash);
  change(() => loadExample(task));
}
