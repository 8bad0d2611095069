// One segment on the screen.

const NAMES = ["id", "file", "translator", "vendor", "engine"];

/** Each text of a row as runs of {text, mark}, where `mark` is the element that shows it. */
function runsOf(segments, row) {
  const [suggestion, revision] = ["suggestion", "reviewed_target"].map((k) => segments.value(k, row));
  const target = segments.value("target", row);
  const runs = {};
  for (const column of segments.texts) {
    const text = column.value(row);
    if (text !== null) runs[column.key] = spanned(text, segments.spans);
  }
  const hasSpans = Object.values(runs).some((list) => list.some((run) => run.mark));
  if (segments.isEdited(row) && !hasSpans) {
    [runs.suggestion, runs.target] = sideBySide(suggestion, target, segments.token);
  }
  if (segments.isRevised(row)) runs.reviewed_target = tracked(target ?? "", revision, segments.token);
  return runs;
}

function textsOf(segments, row) {
  const runs = runsOf(segments, row);
  return segments.texts.map(({ key, title }) => {
    const ownTags = key === "reviewed_target" && segments.value("reviewed_tags", row);
    const tags = JSON.parse(ownTags || segments.value("tags", row));
    const nodes = (runs[key] ?? []).flatMap(({ text, mark }) =>
      mark ? element(mark, {}, ...withSigns(text, tags)) : withChips(text, tags),
    );
    const lang = segments.value(key === "source" ? "source_lang" : "target_lang", row);
    const look = { className: key, lang: lang ?? "", dir: direction(segments.value(key, row) ?? "", lang) };
    const text = nodes.length
      ? element("p", look, ...nodes)
      : element("p", { className: "none" }, runs[key] && key === "target" ? "(all deleted)" : "–");
    const cell = element("div", { className: runs[key] ? "" : "absent" }, text);
    cell.dataset.title = title;
    return cell;
  });
}

function chipsOf(segments, row) {
  const chips = [];
  const [band, excluded] = ["band", "excluded"].map((key) => segments.byKey.get(key));
  if (segments.value("band", row) !== null) {
    const colour = band.data.colours[band.data.cells[row]].slice(1);
    chips.push(element("span", { className: "band" }, element("i", { className: `c${colour}` }), band.shown(row)));
  }
  if (segments.isLeftOut(row)) {
    const lead = segments.priced ? "Not paid on this bill" : "Left out";
    chips.push(element("span", { className: "excluded" }, `${lead}: ${excluded.shown(row)}`));
  } else if (segments.value("excluded", row) !== null && excluded.filter && !segments.priced) {
    chips.push(element("span", { className: "untimed" }, `Not in speeds: ${excluded.shown(row)}`));
  }
  return chips;
}

/** Such as: 12 words × 0.10 × 70% = 0.84 EUR. */
function chargeOf(segments, row) {
  const shown = (key) => (segments.value(key, row) === null ? null : segments.byKey.get(key).shown(row));
  if (shown("amount") === null || segments.isLeftOut(row)) return [];
  const [quantity, unit] = [segments.value("quantity", row), segments.value("unit", row)];
  const paid = quantity === null ? null : counted(quantity, unit ?? "unit");
  const rate = shown("rate") && shown("rate") + (unit === "second" ? " an hour" : "");
  const factors = [paid, rate, shown("percent")].filter(Boolean).join(" × ");
  const amount = element("b", {}, segments.money(segments.value("amount", row), shown("currency")));
  const charge = element("span", { className: "charge" }, factors && `${factors} = `, amount);
  if (segments.value("rounding", row)) {
    const sign = segments.value("rounding", row) > 0 ? "+" : "";
    const title = segments.byKey.get("rounding").help;
    charge.append(element("small", { title }, ` (with ${sign}${shown("rounding")} from rounding the line)`));
  }
  return [charge];
}

function rowOf(segments, row) {
  const filled = (columns) => columns.filter((column) => column.value(row) !== null);
  const isOwnVendor = segments.value("vendor", row) === segments.value("translator", row);
  const named = segments.among(NAMES).filter((column) => column.key !== "vendor" || !isOwnVendor);
  const names = filled(named).map((column) => {
    const value = column.shown(row);
    const shown = column.key === "file" ? value.split("/").at(-1) : value;
    return element("bdi", { className: column.key, title: `${column.title}: ${value}` }, shown);
  });
  const scores = filled(segments.columns.filter((column) => column.headline)).map((column) =>
    element("span", { className: column.kind, title: column.help }, `${column.title} `, element("b", { dir: "auto" }, column.shown(row))),
  );
  const summary = element("summary", {}, ...names, ...chipsOf(segments, row));
  if (segments.value("id", row) === null) summary.prepend(element("b", {}, whole(row + 1)));
  summary.append(element("span", { className: "scores" }, ...scores, ...chargeOf(segments, row)));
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
  const texts = element("div", { className: "texts" }, ...textsOf(segments, row));
  return element("li", { className: segments.isLeftOut(row) ? "left-out" : "" }, details, texts);
}

