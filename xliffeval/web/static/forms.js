// The tasks' forms, which the server makes of the declared options.

import { held } from "./boxes.js";
import { byId } from "./elements.js";

export const formOf = (task) => byId(`task-${task}`);
export const fieldOf = (task, name) => formOf(task).querySelector(`.field[data-name="${name}"]`);
const controls = (parent) => [...parent.querySelectorAll("[name]")];

export function valuesOf(task) {
  const values = {};
  for (const control of controls(formOf(task))) {
    const { name, checked, value } = control;
    if (control.type !== "checkbox") values[name] = value;
    else if (!control.hasAttribute("value")) values[name] = checked;
    else values[name] = [...(values[name] ?? []), ...(checked ? [value] : [])];
  }
  return values;
}

export const boxesOf = (task) =>
  [...formOf(task).querySelectorAll(".box")].map((box) => box.dataset.box);

export function setValue(task, name, value) {
  const control = formOf(task).elements[name];
  control[control.type === "checkbox" ? "checked" : "value"] = value;
  share(control);
}

/** What says how the files are read goes with them from task to task. */
export function share(control) {
  if (!("shared" in control.dataset)) return;
  for (const other of document.querySelectorAll(`[data-shared][name="${control.name}"]`)) {
    if (other !== control) Object.assign(other, { value: control.value, checked: control.checked });
  }
}

function isSet(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  return control.selectedOptions
    ? !control.selectedOptions[0].defaultSelected
    : control.value !== "";
}

/** Nothing that is folded away may change a result unseen. */
export function nameFoldedSettings(task, hasRates) {
  const fold = formOf(task).querySelector(".more");
  if (!fold) return;
  const inUse = [...fold.querySelectorAll(".field")].filter((field) =>
    field.dataset.name === "rates"
      ? hasRates
      : held[field.dataset.box]?.length || controls(field).some(isSet),
  );
  const titles = inUse.map((field) => field.dataset.title).join(" · ");
  fold.querySelector(".digest").textContent = titles && `In use: ${titles}`;
}

/** Unfolds whatever hides it. */
export function bringToView(field) {
  for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  field.querySelector("[data-key=rate]")?.focus();
  if (!field.contains(document.activeElement))
    field.querySelector("input, select, textarea")?.focus();
  field.scrollIntoView({ block: "center" });
}
