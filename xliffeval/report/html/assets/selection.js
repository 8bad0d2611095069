// Which segments the reader chose, how to say so, and what they come to.

const CHANGES = {
  yes: (segments, row) => segments.isEdited(row) === true,
  no: (segments, row) => segments.isEdited(row) === false,
  revised: (segments, row) => segments.isRevised(row),
};
const chosen = (select) => select.selectedOptions[0].text;

/** Each is {words, test}. `link` is the table row that led here, if any. */
function conditions(segments, filters, link) {
  const found = [];
  if (link) {
    const wanted = Object.entries(link.values);
    const test = (row) => wanted.every(([key, value]) => segments.value(key, row) === value);
    found.push({ words: link.words, test });
  }
  for (const [column, select] of filters.filter(([, select]) => select.value)) {
    const [cells, label] = [column.data.cells, JSON.parse(select.value)];
    found.push({ words: `${column.title}: ${chosen(select)}`, test: (row) => cells[row] === label });
  }
  const [least, most, change] = ["least", "most", "edited"].map((id) => byId(id).value);
  if (least || most) {
    const { title, data } = segments.byKey.get(byId("range").value);
    const [low, high] = [Number(least || -Infinity), Number(most || Infinity)];
    const ends = [least && `at least ${least}`, most && `at most ${most}`].filter(Boolean);
    const test = (row) => data.cells[row] !== null && data.cells[row] >= low && data.cells[row] <= high;
    found.push({ words: `${title} ${ends.join(" and ")}`, test });
  }
  if (change) found.push({ words: chosen(byId("edited")), test: (row) => CHANGES[change](segments, row) });
  const query = byId("search").value.trim();
  if (query) found.push({ words: `Containing “${query}”`, test: segments.containing(query) });
  return found;
}

/** A column's sum over these rows, for each value of the column `by`. */
function sums(segments, rows, key, by) {
  const found = new Map();
  const cells = segments.byKey.get(key)?.numeric ? segments.byKey.get(key).data.cells : null;
  for (const row of cells ? rows : []) {
    if (cells[row] === null) continue;
    const group = segments.value(by, row);
    found.set(group, (found.get(group) ?? 0) + cells[row]);
  }
  return [...found];
}

/** What the rows come to. As in the tables, those that are left out do not count. */
function totals(segments, rows) {
  const work = rows.filter((row) => !segments.isLeftOut(row));
  if (rows.length && !work.length && !segments.priced) {
    return `In all: ${counted(rows.length, "segment")}, none counted as work done`;
  }
  // A revision is a second row for words that are counted already, unless it is paid apart.
  const translated = work.filter((row) => segments.value("stage", row) !== "revision");
  const kept = segments.priced || !translated.length ? work : translated;
  const rounded = (number) => Math.round(number * 100) / 100;
  const parts = [counted(kept.length, "segment")];
  for (const [, words] of sums(segments, kept, "words")) parts.push(counted(rounded(words), "word"));
  if (segments.priced) {
    for (const [unit, sum] of sums(segments, kept, "quantity", "unit")) {
      if (unit && unit !== "word") parts.push(counted(rounded(sum), unit));
    }
    for (const [currency, sum] of sums(segments, kept, "amount", "currency")) {
      parts.push(segments.money(sum, currency));
    }
  } else {
    for (const [, seconds] of sums(segments, kept, "seconds")) {
      parts.push(`${counted(Math.round(seconds / 6) / 10, "minute")} recorded`);
    }
  }
  if (kept.length < work.length) parts.push(counted(work.length - kept.length, "revision"));
  const rest = rows.length - work.length;
  const others = rest ? `, and ${counted(rest, "segment")} ${segments.priced ? "not paid" : "left out"}` : "";
  return `${segments.priced ? "Paid, before any minimum charge" : "In all"}: ${parts.join(" · ")}${others}`;
}

/** A link in a table: the values that its segments share, and its row in words. */
function linkOf(anchor) {
  const table = anchor.closest(".scroll").getAttribute("aria-label");
  const labels = [...anchor.closest("tr").querySelectorAll("td:not(.none, .extra) > bdi")];
  const words = labels.slice(0, 5).map((label) => label.textContent);
  return { values: JSON.parse(anchor.dataset.link), words: `${table}: ${words.join(", ")}` };
}

