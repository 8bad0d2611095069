// The segments' data, and the questions that the browser asks of it.

const TEXTS = ["source", "suggestion", "target", "reviewed_target"];
const collator = new Intl.Collator("en", { numeric: true });
const byId = (id) => document.getElementById(id);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const same = (one, other) => one === other || one.normalize() === other.normalize();
const folded = (text) => text.normalize().toLowerCase().replace(/[^\S ]/g, " ");

/** A column of the segments. Labels are stored once, with each row holding a label's number. */
class Column {
  constructor(layout, block) {
    Object.assign(this, layout, { block });
    this.format = new Intl.NumberFormat("en", {
      minimumFractionDigits: this.kind === "money" ? Math.min(this.digits, 2) : this.digits,
      // A price can only be checked from figures that are not rounded.
      maximumFractionDigits: ["rate", "percent", "quantity"].includes(this.key) ? 6 : this.digits,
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
    if (!this.numeric) return this.data.labels ? this.names[this.data.cells[row]] : this.value(row);
    return this.format.format(this.value(row)) + (this.kind === "percent" ? "%" : "");
  }

  /** The labels, in a reader's words. */
  get names() {
    return this.data.spoken ?? this.data.labels;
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

class Segments {
  constructor([layout, ...blocks]) {
    const { count, token, columns, timeOnly, noun, spans, centless } = JSON.parse(layout.textContent);
    Object.assign(this, { count, timeOnly, noun, spans, centless });
    this.token = new RegExp(token, "u");
    const all = columns.map((column, at) => new Column(column, blocks[at]));
    this.byKey = new Map(all.map((column) => [column.key, column]));
    this.columns = all.filter((column) => !column.internal);
    this.priced = this.byKey.has("amount");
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
      let text = this.texts.map((column) => column.value(row) ?? "").join("\0");
      for (const mark of this.spans ?? []) text = text.replaceAll(mark, "");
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

  /** Null if there is nothing to compare. */
  isEdited(row) {
    const [before, after] = [this.value("suggestion", row), this.value("target", row)];
    return before === null || after === null ? null : !same(before, after);
  }

  isRevised(row) {
    const revision = this.value("reviewed_target", row);
    return revision !== null && !same(revision, this.value("target", row) ?? "");
  }

  /** Yen have no decimals, even beside euros. */
  money(amount, currency) {
    const { format, numeric } = this.byKey.get("amount");
    const shown = this.centless.includes(currency) || !numeric ? whole(amount) : format.format(amount);
    return `${shown} ${currency ?? ""}`.trim();
  }

  /** Some reasons only keep a row's time from counting. */
  isLeftOut(row) {
    const reason = this.value("excluded", row);
    return reason !== null && !this.timeOnly.includes(reason);
  }
}

