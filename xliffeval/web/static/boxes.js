// The boxes for files: dropping, choosing, and listing what each holds.

import { announce, button, counted, element } from "./elements.js";

/** What each box holds, as the server listed it. */
export let held = {};

/** A dropped file, or every file under a dropped folder, as {path, file}. */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const found = [];
  // A reader hands over a long folder in parts.
  for (;;) {
    const part = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!part.length) return found;
    found.push(...(await Promise.all(part.map(walk))).flat());
  }
}

/** A list of files for each thing dropped. The items can be read only during the event. */
function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const walks = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : [{ path: file.name, file }];
  });
  return Promise.all(walks);
}

export function drawBoxes(boxes) {
  held = boxes;
  for (const list of document.querySelectorAll(".dropped")) {
    const { box } = list.parentElement.dataset;
    list.replaceChildren(...(held[box] ?? []).map((thing) => chip(box, thing)));
  }
}

function chip(box, { name, files }) {
  const remove = () => announce("step", { action: "remove", box, name });
  const label = element(
    "span",
    {},
    element("bdi", {}, name),
    files ? ` (${counted(files, "file")})` : "",
  );
  return element("li", {}, label, button("×", remove, { ariaLabel: `Remove ${name}` }));
}

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const files = [...target.files].map((file) => ({
    path: file.webkitRelativePath || file.name,
    file,
  }));
  const things = target.webkitdirectory ? [files] : files.map((file) => [file]);
  announce("files", { box: target.closest("[data-box]").dataset.box, things });
  target.value = "";
});

// A file dropped beside the boxes goes to the first one; the browser would leave the page for it.
const boxAt = ({ target }) =>
  target.closest?.("[data-box]") ?? document.querySelector(".screen:not([hidden]) [data-box]");

function highlight(wanted) {
  document.querySelector(".over")?.classList.remove("over");
  wanted?.classList.add("over");
}

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  highlight(boxAt(event));
});
document.addEventListener("dragleave", () => highlight(null));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  highlight(null);
  announce("files", {
    box: boxAt(event)?.dataset.box ?? "inputs",
    things: dropped(event.dataTransfer),
  });
});
