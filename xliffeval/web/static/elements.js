export const byId = (id) => document.getElementById(id);

/** What the server said about this tab. */
export const given = JSON.parse(document.body.dataset.given);

/** Children that are strings stay text. */
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export const button = (words, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, words);

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** The parts of the page tell each other what happened, and page.js decides what follows. */
export const announce = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, act) => document.addEventListener(name, (event) => act(event.detail));
