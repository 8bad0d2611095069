"use strict";

// Changes are found here, for the rows on screen, so that a large report is quick to write.

const MAX_ALIGNED = 4_000_000;
const RTL_LETTERS = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
const RTL_LANGUAGE = /^(ar|ckb|dv|fa|he|iw|prs|ps|sd|syr|ug|ur|yi)(-|$)|-(Arab|Hebr)/i;
const TAG = /(\{)\{|(\})\}|\{(\d{1,9})\}/g;

function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** For each of two lists, which of its items are outside their longest common subsequence. */
function unmatched(a, b) {
  const [lostA, lostB] = [a, b].map((list) => list.map(() => true));
  let [start, endA, endB] = [0, a.length, b.length];
  for (; start < endA && start < endB && a[start] === b[start]; start++) {
    lostA[start] = lostB[start] = false;
  }
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) {
    lostA[--endA] = lostB[--endB] = false;
  }
  const [height, width] = [endA - start, endB - start];
  if (height * width > MAX_ALIGNED) return [lostA, lostB];
  const common = Array.from({ length: height + 1 }, () => new Uint16Array(width + 1));
  const same = (i, j) => a[start + i] === b[start + j];
  for (let i = height - 1; i >= 0; i--) {
    for (let j = width - 1; j >= 0; j--) {
      common[i][j] = same(i, j)
        ? common[i + 1][j + 1] + 1
        : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < height && j < width; ) {
    if (same(i, j)) lostA[start + i++] = lostB[start + j++] = false;
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return [lostA, lostB];
}

/** Both texts as runs of {text, changed}. Splitting by `token` gives gaps and tokens in turn. */
function changes(suggestion, target, token) {
  const parts = [suggestion, target].map((text) => text.split(token));
  const tokens = parts.map((list) => list.filter((_, at) => at % 2).map((t) => t.normalize()));
  return unmatched(...tokens).map((lost, side) => {
    const runs = [];
    parts[side].forEach((text, at) => {
      const changed = Boolean(lost[at >> 1] && (at % 2 || lost[(at >> 1) - 1]));
      if (runs.at(-1)?.changed === changed) runs.at(-1).text += text;
      else if (text) runs.push({ text, changed });
    });
    return runs;
  });
}

/** Text and chips. Only a row that has tags spells them as {1}, and doubles its own braces. */
function withChips(text, tags) {
  if (!tags) return [text];
  const nodes = [];
  let end = 0;
  for (const found of text.matchAll(TAG)) {
    const tag = tags.find((entry) => entry.number === Number(found[3]));
    const look = tag && { className: `tag ${tag.kind}`, title: tag.code || tag.name || "" };
    nodes.push(
      text.slice(end, found.index),
      tag ? element("span", look, found[3]) : found[1] || found[2] || found[0],
    );
    end = found.index + found[0].length;
  }
  return [...nodes, text.slice(end)];
}

/** dir="auto" goes by the first letter, which is wrong for Arabic that starts with a brand. */
function direction(text, language) {
  const rtl = text.match(RTL_LETTERS)?.length ?? 0;
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  return rtl && (RTL_LANGUAGE.test(language ?? "") || rtl * 2 >= letters) ? "rtl" : "ltr";
}

