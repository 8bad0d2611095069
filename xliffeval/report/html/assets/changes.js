"use strict";

// Changes are found here, for the rows on screen, so that a large report is quick to write.

const MAX_ALIGNED = 4_000_000;
const RTL_LETTERS = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
const RTL_LANGUAGE = /^(ar|ckb|dv|fa|he|iw|prs|ps|sd|syr|ug|ur|yi)(-|$)|-(Arab|Hebr)/i;
const SIGNS = { " ": "·", "\t": "→", "\n": "↵", "\r": "↵", "\u2028": "↵" };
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
  const agree = (i, j) => a[start + i] === b[start + j];
  for (let i = height - 1; i >= 0; i--) {
    for (let j = width - 1; j >= 0; j--) {
      common[i][j] = agree(i, j)
        ? common[i + 1][j + 1] + 1
        : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < height && j < width; ) {
    if (agree(i, j)) lostA[start + i++] = lostB[start + j++] = false;
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return [lostA, lostB];
}

/** Each text as {gap, token, lost}: splitting by `token` gives gaps and tokens in turn. */
function aligned(before, after, token) {
  const sides = [before, after].map((text) => {
    const parts = text.split(token);
    const count = (parts.length + 1) / 2;
    return Array.from({ length: count }, (_, n) => ({ gap: parts[2 * n], token: parts[2 * n + 1] ?? "" }));
  });
  const lost = unmatched(...sides.map((side) => side.map((piece) => piece.token.normalize())));
  return sides.map((side, which) => side.map((piece, at) => ({ ...piece, lost: lost[which][at] })));
}

/** Runs of {text, mark}. A space is marked only between two words that have the same mark. */
function joinedRuns(pieces) {
  const runs = [];
  const add = (text, mark) => {
    if (runs.length && runs.at(-1).mark === mark) runs.at(-1).text += text;
    else if (text) runs.push({ text, mark });
  };
  for (const { gap, token, mark } of pieces) {
    add(gap, runs.at(-1)?.mark === mark ? mark : null);
    add(token, mark);
  }
  return runs;
}

const marked = (piece, mark) => ({ ...piece, mark: piece.lost ? mark : null });

/** What was removed from the first text, and what was added to the second. */
function sideBySide(before, after, token) {
  const [old, fresh] = aligned(before, after, token);
  return [old.map((piece) => marked(piece, "del")), fresh.map((piece) => marked(piece, "ins"))].map(joinedRuns);
}

/** The second text, with what was removed struck out in its place, as with tracked changes. */
function tracked(before, after, token) {
  const [old, fresh] = aligned(before, after, token);
  const pieces = [];
  let at = 0;
  for (const piece of fresh) {
    const start = at;
    while (old[at]?.lost) pieces.push(marked(old[at++], "del"));
    // After removed words, the space that parted them from a kept word is the old text's.
    const gap = at > start && !piece.lost ? piece.gap || old[at].gap : piece.gap;
    pieces.push(marked({ ...piece, gap }, "ins"));
    if (!piece.lost) at++;
  }
  return joinedRuns(pieces);
}

/** Passages that a rater marked, without the marks' own spelling. */
function spanned(text, spans) {
  if (!spans) return [{ text, mark: null }];
  const [first, ...rest] = text.split(spans[0]).map((part) => part.split(spans[1]));
  const runs = rest.flatMap(([inside, ...after]) => [
    { text: inside || " ", mark: "mark" },
    { text: after.join(""), mark: null },
  ]);
  return [{ text: first.join(""), mark: null }, ...runs];
}

/** Changed white space would show no mark, so it gets a sign. */
function withSigns(text, tags) {
  return text.split(text.trim() ? /([^\S ])/ : /(\s)/).flatMap((part, at) => {
    if (at % 2 === 0) return part ? withChips(part, tags) : [];
    const sign = element("span", { className: "sign" }, part);
    sign.dataset.sign = SIGNS[part] ?? "°";
    return sign;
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

