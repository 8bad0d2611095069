// Messages, each with buttons for the steps that it offers.

import { announce, button, counted, element } from "./elements.js";

const IN_VIEW = 4;
const MOST = 100;

function drawn({ level, text, steps = [] }) {
  const buttons = steps.map((step) => button(step.words, () => announce("step", step)));
  const row = buttons.length ? [element("div", { className: "row" }, ...buttons)] : [];
  return element("div", { className: `message ${level}` }, element("p", {}, text), ...row);
}

/** Errors and held amounts are never folded away. */
export function showMessages(parent, messages) {
  const urgent = messages.filter(({ level }) => level === "error" || level === "held").length;
  const all = messages.slice(0, MOST).map(drawn);
  const rest = all.splice(Math.max(IN_VIEW, urgent));
  if (messages.length > MOST)
    rest.push(drawn({ level: "note", text: `And ${messages.length - MOST} more.` }));
  const summary = element("summary", {}, counted(messages.length - all.length, "more message"));
  parent.replaceChildren(
    ...all,
    ...(rest.length ? [element("details", {}, summary, ...rest)] : []),
  );
}

export const failure = (error) => ({ level: "error", text: error.message });
