// The files that the user has chosen. They stay in the browser until a job starts.

import { element } from "./elements.js";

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
    for (const child of part) found.push(...(await walk(child)));
  }
}

/** A list of files for each thing dropped. The items can be read only during the event. */
export function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const walks = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : [{ path: file.name, file }];
  });
  return Promise.all(walks);
}

const fingerprint = (files) =>
  files.map(({ path, file }) => [path, file.size, file.lastModified]).join();

export class Zone {
  constructor(section, onChange) {
    Object.assign(this, { section, onChange, role: section.id, groups: new Map() });
    this.single = !section.querySelector("[multiple]");
    for (const input of section.querySelectorAll("input")) {
      input.addEventListener("change", () => {
        const files = [...input.files].map((file) => ({
          path: file.webkitRelativePath || file.name,
          file,
        }));
        this.add(input.webkitdirectory ? [files] : files.map((file) => [file]));
        input.value = "";
      });
    }
  }

  /** Two vendors' packages can share a name, so the second gets a number and both are kept. */
  add(groups) {
    for (const files of groups.filter((group) => group.length)) {
      if (this.single) this.groups.clear();
      const [top] = files[0].path.split("/");
      const print = fingerprint(files);
      const isTaken = (name) => (this.groups.get(name.toLowerCase())?.print ?? print) !== print;
      let name = top;
      for (let number = 2; isTaken(name); number++) {
        name = top.replace(/(\.\w+)?$/, ` (${number})$1`);
      }
      const renamed = files.map(({ path, file }) => ({ path: name + path.slice(top.length), file }));
      this.groups.set(name.toLowerCase(), { name, print, files: renamed });
    }
    this.draw();
  }

  get files() {
    return [...this.groups.values()].flatMap((group) => group.files);
  }

  draw() {
    const items = [...this.groups].map(([key, { name, files }]) => {
      const count = ` (${files.length.toLocaleString("en")} file${files.length > 1 ? "s" : ""})`;
      const remove = element("button", { type: "button", ariaLabel: `Remove ${name}` }, "×");
      remove.addEventListener("click", () => {
        this.groups.delete(key);
        this.draw();
      });
      return element("li", {}, element("bdi", {}, name), files[0].path === name ? "" : count, remove);
    });
    this.section.querySelector("ul").replaceChildren(...items);
    this.onChange();
  }
}
