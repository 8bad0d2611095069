// The segment browser's controls.

const PAGE_SIZE = 50;

/** Adds the controls that depend on the columns. Returns each filter's column and select. */
function addControls(segments) {
  const option = (column) => new Option(column.title, column.key);
  const numbers = segments.columns.filter((column) => column.numeric);
  byId("sort").append(...segments.columns.filter((column) => column.kind !== "text").map(option));
  byId("range").append(...numbers.map(option));
  for (const field of document.querySelectorAll(".range")) field.hidden = !numbers.length;
  const isRevised = segments.byKey.has("reviewed_target");
  if (isRevised) byId("edited").append(new Option("Changed by the reviser", "revised"));
  const compared = isRevised || segments.among(["suggestion", "target"]).length === 2;
  byId("edited-field").hidden = byId("marks").hidden = !compared;
  return segments.columns
    .filter((column) => column.filter)
    .map((column) => {
      const select = element("select", { name: `filter-${column.key}` }, new Option("All", ""));
      select.append(...column.choices.map((label) => new Option(column.names[label], label)));
      if (column.data.cells.includes(null)) select.append(new Option("(none)", "null"));
      const place = byId(column.main ? "main-filters" : "more-filters");
      place.append(element("label", {}, column.title, select));
      return [column, select];
    });
}

function startBrowser() {
  const segments = new Segments(document.querySelectorAll("#segments script"));
  const filters = addControls(segments);
  const form = byId("controls");
  const turners = document.querySelectorAll("[data-turn]");
  let [rows, page, link] = [[], 1, null];

  function turnTo(wanted) {
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
    page = Math.min(pages, Math.max(1, Math.floor(wanted) || 1));
    Object.assign(byId("page"), { value: page, max: pages });
    byId("browser").classList.toggle("single", pages === 1);
    const start = (page - 1) * PAGE_SIZE;
    const shown = rows.slice(start, start + PAGE_SIZE);
    byId("rows").replaceChildren(...shown.map((row) => rowOf(segments, row)));
    const all = counted(segments.count, segments.noun);
    const found = rows.length < segments.count ? `${whole(rows.length)} found in ${all}` : all;
    byId("count").textContent = rows.length
      ? `${whole(start + 1)}–${whole(start + shown.length)} of ${found}`
      : `No match in ${all}`;
    for (const button of turners) button.disabled = page === (button.dataset.turn > 0 ? pages : 1);
  }

  function refresh() {
    const wanted = conditions(segments, filters, link);
    const ordered = segments.ordered(byId("sort").value, Number(byId("order").value));
    rows = wanted.reduce((left, { test }) => left.filter(test), ordered);
    const words = wanted.map((condition) => condition.words);
    if (byId("sort").value) words.push(`By ${chosen(byId("sort"))}, ${chosen(byId("order")).toLowerCase()}`);
    byId("chosen").replaceChildren(...words.map((text) => element("bdi", {}, text)));
    byId("selection").hidden = !words.length;
    byId("sums").textContent = rows.length && segments.noun === "segment" ? totals(segments, rows) : "";
    turnTo(1);
  }

  /** Browsers put back what was typed without saying so. The page keeps its own record instead. */
  function remember() {
    history.replaceState({ link, values: [...form.elements].map((control) => control.value) }, "");
    byId("browser").classList.add("used");
    refresh();
  }

  function restore() {
    const state = history.state;
    if (state?.values?.length === form.elements.length) {
      state.values.forEach((value, place) => (form.elements[place].value = value));
      link = state.link;
      byId("browser").classList.add("used");
    }
    refresh();
  }

  function choose(newLink) {
    for (const control of form.querySelectorAll("input")) control.value = "";
    for (const control of form.querySelectorAll("select")) control.selectedIndex = 0;
    link = newLink;
    remember();
  }

  form.addEventListener("input", remember);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => choose(null));
  document.addEventListener("click", ({ target }) => target.dataset?.link && choose(linkOf(target)));
  byId("page").addEventListener("change", () => turnTo(byId("page").valueAsNumber));
  for (const button of turners) {
    button.addEventListener("click", () => {
      turnTo(page + Number(button.dataset.turn));
      if (byId("count").getBoundingClientRect().top < 0) byId("count").scrollIntoView();
    });
  }
  byId("browser").addEventListener("click", () => byId("browser").classList.add("used"));
  restore();
  byId("browser").hidden = false;
  // In slices, so that the page answers at once and so does the first search.
  const prepare = () => segments.prepareSearch(2000) || setTimeout(prepare);
  setTimeout(prepare, 100);
}

