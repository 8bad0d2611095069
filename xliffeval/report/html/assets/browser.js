const PAGE_SIZE = 50;
const TEXTS = ["source", "suggestion", "target"];
const NAMES = ["id", "file", "translator", "vendor", "engine", "band", "excluded"];
const collator = new Intl.Collator("en", { numeric: true });
const byId = (id) => document.getElementById(id);
const whole = (number) => number.toLocaleString("en");
const folded = (text) => text.normalize().toLowerCase().replace(/[^\S ]/g, " ");

/** A column of the segments. Labels are stored once, with each row holding a label's number. */
class Column {
  constructor(layout, block) {
    Object.assign(this, layout, { block });
    this.format = new Intl.NumberFormat("en", {
      minimumFractionDigits: this.kind === "money" ? Math.min(this.digits, 2) : this.digits,
      maximumFractionDigits: this.digits,
    });
  }

  get data() {
    return (this.parsed ??= JSON.parse(this.block.textContent));
  }

  value(row) {
    const { labels, cells } = this.data;
    return labels && cells[row] !== null ? labels[cells[row]] : cells[row];
  }

  shown(row) {
    const value = this.value(row);
    if (!this.numeric) return value;
    return this.format.format(value) + (this.kind === "percent" ? "%" : "");
  }

  /** The labels' numbers, in reading order. */
  get choices() {
    const { labels } = this.data;
    return [...labels.keys()].sort((a, b) => collator.compare(labels[a], labels[b]));
  }

  /** A number for each row that sorts as its value does, or null. */
  get ranks() {
    const { labels, cells } = this.data;
    if (!labels) return cells;
    const places = new Uint32Array(labels.length);
    this.choices.forEach((label, place) => (places[label] = place));
    return cells.map((label) => (label === null ? null : places[label]));
  }
}

/** The segments, and the questions that the controls ask of them. */
class Segments {
  constructor([layout, ...blocks]) {
    const { count, token, columns } = JSON.parse(layout.textContent);
    this.count = count;
    this.token = new RegExp(token, "u");
    this.columns = columns.map((column, at) => new Column(column, blocks[at]));
    this.byKey = new Map(this.columns.map((column) => [column.key, column]));
    this.texts = this.among(TEXTS);
    this.searchable = [];
  }

  among(keys) {
    return keys.map((key) => this.byKey.get(key)).filter(Boolean);
  }

  value(key, row) {
    return this.byKey.get(key)?.value(row) ?? null;
  }

  /** Rows without a value come last, whichever the direction. */
  ordered(key, sign) {
    if (this.last?.key === key && this.last.sign === sign) return this.last.rows;
    const ranks = this.byKey.get(key)?.ranks;
    const rows = Array.from({ length: this.count }, (_, row) => row);
    if (ranks) {
      rows.sort((a, b) => (ranks[a] === null) - (ranks[b] === null) || sign * (ranks[a] - ranks[b]));
    } else if (sign < 0) rows.reverse();
    this.last = { key, sign, rows };
    return rows;
  }

  /** Folds the texts of some more rows for searching. True once all are done. */
  prepareSearch(rows) {
    const end = Math.min(this.count, this.searchable.length + rows);
    for (let row = this.searchable.length; row < end; row++) {
      const text = this.texts.map((column) => column.value(row) ?? "").join("\0");
      this.searchable.push(folded(this.value("tags", row) ? text.replace(TAG, "$1$2") : text));
    }
    return end === this.count;
  }

  containing(query) {
    this.prepareSearch(this.count);
    const wanted = folded(query);
    const hits = [];
    const isSearched = ({ key, kind }) =>
      ["id", "engine", "comments"].includes(key) || ["person", "file"].includes(kind);
    for (const column of this.columns.filter(isSearched)) {
      column.folded ??= column.data.labels?.map(folded) ?? [];
      const found = column.folded.map((label) => label.includes(wanted));
      if (found.includes(true)) hits.push([found, column.data.cells]);
    }
    return (row) =>
      this.searchable[row].includes(wanted) || hits.some(([found, cells]) => found[cells[row]]);
  }

  /** "yes" or "no", or null if there is nothing to compare. */
  edited(row) {
    const [before, after] = [this.value("suggestion", row), this.value("target", row)];
    if (before === null || after === null) return null;
    return before === after || before.normalize() === after.normalize() ? "no" : "yes";
  }
}

function textsOf(segments, row) {
  const tags = JSON.parse(segments.value("tags", row));
  const runs = {};
  if (segments.edited(row) === "yes") {
    const [before, after] = [segments.value("suggestion", row), segments.value("target", row)];
    [runs.suggestion, runs.target] = changes(before, after, segments.token);
  }
  return segments.texts.map((column) => {
    const text = column.value(row);
    const lang = segments.value(column.key === "source" ? "source_lang" : "target_lang", row);
    const mark = column.key === "suggestion" ? "del" : "ins";
    const nodes = (runs[column.key] ?? [{ text: text ?? "–" }]).flatMap((run) =>
      run.changed ? element(mark, {}, ...withChips(run.text, tags)) : withChips(run.text, tags),
    );
    const className = text === null ? "none" : column.key;
    const look = { className, lang: lang ?? "", dir: direction(text ?? "", lang) };
    const cell = element("div", {}, element("p", look, ...nodes));
    cell.dataset.title = column.title;
    return cell;
  });
}

function rowOf(segments, row) {
  const filled = (columns) => columns.filter((column) => column.value(row) !== null);
  const isOwnVendor = segments.value("vendor", row) === segments.value("translator", row);
  const saysNothing = { vendor: isOwnVendor, excluded: !segments.byKey.get("excluded")?.filter };
  const named = segments.among(NAMES).filter((column) => !saysNothing[column.key]);
  const names = filled(named).map((column) => {
    const value = column.shown(row);
    const shown = column.key === "file" ? value.split("/").at(-1) : value;
    return element("bdi", { className: column.key, title: `${column.title}: ${value}` }, shown);
  });
  const scores = filled(segments.columns.filter((column) => column.headline)).map((column) =>
    element("span", { title: column.help }, `${column.title} `, element("b", { dir: "auto" }, column.shown(row))),
  );
  const summary = element("summary", {}, ...names);
  if (segments.value("id", row) === null) summary.prepend(element("b", {}, whole(row + 1)));
  summary.append(element("span", { className: "scores" }, ...scores));
  const details = element("details", {}, summary);
  const fill = () => {
    const rest = segments.columns.filter((c) => !TEXTS.includes(c.key) && !/(^|_)tags$/.test(c.key));
    const entries = filled(rest).map((column) => {
      const value = element("dd", {}, element("bdi", {}, column.shown(row)));
      return element("div", {}, element("dt", { title: column.help }, column.title), " ", value);
    });
    details.append(element("dl", { className: "key" }, ...entries));
  };
  details.addEventListener("toggle", fill, { once: true });
  return element("li", {}, details, element("div", { className: "texts" }, ...textsOf(segments, row)));
}

/** Adds the controls that depend on the columns. Returns each filter's column and select. */
function addControls(segments) {
  const option = (column) => new Option(column.title, column.key);
  const numbers = segments.columns.filter((column) => column.numeric);
  byId("sort").append(...segments.columns.filter((column) => column.kind !== "text").map(option));
  byId("range").append(...numbers.map(option));
  for (const field of document.querySelectorAll(".range")) field.hidden = !numbers.length;
  const compared = segments.among(["suggestion", "target"]).length === 2;
  byId("edited-field").hidden = byId("marks").hidden = !compared;
  return segments.columns
    .filter((column) => column.filter)
    .map((column) => {
      const { labels, cells } = column.data;
      const select = element("select", { name: `filter-${column.key}` }, new Option("All", ""));
      select.append(...column.choices.map((label) => new Option(labels[label], label)));
      if (cells.includes(null)) select.append(new Option("(none)", "null"));
      const place = byId(column.main ? "main-filters" : "more-filters");
      place.append(element("label", {}, column.title, select));
      return [column, select];
    });
}

function chosenRows(segments, filters) {
  const tests = [];
  for (const [column, select] of filters.filter(([, select]) => select.value)) {
    const [cells, label] = [column.data.cells, JSON.parse(select.value)];
    tests.push((row) => cells[row] === label);
  }
  const [least, most, edited] = ["least", "most", "edited"].map((id) => byId(id).value);
  if (least || most) {
    const { cells } = segments.byKey.get(byId("range").value).data;
    const [low, high] = [Number(least || -Infinity), Number(most || Infinity)];
    tests.push((row) => cells[row] !== null && cells[row] >= low && cells[row] <= high);
  }
  if (edited) tests.push((row) => segments.edited(row) === edited);
  const query = byId("search").value.trim();
  if (query) tests.push(segments.containing(query));
  const ordered = segments.ordered(byId("sort").value, Number(byId("order").value));
  return tests.reduce((rows, test) => rows.filter(test), ordered);
}

function startBrowser() {
  const segments = new Segments(document.querySelectorAll("#segments script"));
  const filters = addControls(segments);
  const turners = document.querySelectorAll("[data-turn]");
  let [rows, page] = [[], 1];

  function turnTo(wanted) {
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
    page = Math.min(pages, Math.max(1, Math.floor(wanted) || 1));
    Object.assign(byId("page"), { value: page, max: pages });
    const start = (page - 1) * PAGE_SIZE;
    const shown = rows.slice(start, start + PAGE_SIZE);
    byId("rows").replaceChildren(...shown.map((row) => rowOf(segments, row)));
    const all = `${whole(segments.count)} segment${segments.count === 1 ? "" : "s"}`;
    const found = rows.length < segments.count ? `${whole(rows.length)} found in ${all}` : all;
    byId("count").textContent = rows.length
      ? `${whole(start + 1)}–${whole(start + shown.length)} of ${found}`
      : `No match in ${all}`;
    for (const button of turners) button.disabled = page === (button.dataset.turn > 0 ? pages : 1);
  }

  function refresh() {
    rows = chosenRows(segments, filters);
    turnTo(1);
  }

  byId("controls").addEventListener("input", refresh);
  byId("controls").addEventListener("reset", () => setTimeout(refresh));
  byId("controls").addEventListener("submit", (event) => event.preventDefault());
  byId("page").addEventListener("change", () => turnTo(byId("page").valueAsNumber));
  for (const button of turners) {
    button.addEventListener("click", () => {
      turnTo(page + Number(button.dataset.turn));
      if (byId("count").getBoundingClientRect().top < 0) byId("count").scrollIntoView();
    });
  }
  for (const type of ["input", "click"]) {
    byId("browser").addEventListener(type, () => byId("browser").classList.add("used"));
  }
  refresh();
  byId("browser").hidden = false;
  // In slices, so that the page answers at once and so does the first search.
  const prepare = () => segments.prepareSearch(2000) || setTimeout(prepare);
  setTimeout(prepare, 100);
}

