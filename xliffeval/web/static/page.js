import { byId, element } from "./elements.js";
import { Zone, dropped } from "./zones.js";

const UNREACHABLE = "xliffeval is no longer running. Start it again.";
const NOT_SENT =
  "The files could not be sent. If one has changed or moved since you added it, remove it and " +
  "add it again. Otherwise xliffeval is no longer running: start it again.";

const form = byId("job");
const fields = form.querySelector("fieldset");
const limits = JSON.parse(form.dataset.limits);
const zones = [...document.querySelectorAll(".zone")].map((section) => new Zone(section, changed));
const heartbeat = setInterval(() => fetch("alive").catch(() => {}), 60_000);
let job = null;

async function ask(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function showErrors(messages) {
  byId("errors").replaceChildren(...messages.map((text) => element("p", { className: "error" }, text)));
}

function showProgress(text, share) {
  const bar = document.querySelector("progress");
  if (share > 0 && share < 1) bar.value = share;
  else bar.removeAttribute("value");
  byId("doing").textContent = text;
}

function setBusy(busy) {
  fields.disabled = busy;
  byId("working").hidden = !busy;
}

/** A result must never outlive its settings: it could hold text that is now ticked away. */
function forget() {
  job?.upload?.abort();
  if (job?.url) fetch(job.url, { method: "DELETE", keepalive: true }).catch(() => {});
  job = null;
  document.querySelector("iframe")?.remove();
  byId("results").hidden = true;
  showErrors([]);
  setBusy(false);
}

function changed() {
  forget();
  const billed = zones.find((zone) => zone.role === "rates").files.length > 0;
  byId("report").textContent = billed ? "Make the report and the bill" : "Make the report";
}

function filledForm(submitter) {
  const body = new FormData(form, submitter);
  let [count, size] = [0, 0];
  for (const zone of zones) {
    for (const { path, file } of zone.files) {
      body.append("file", file, `${zone.role}/${path}`);
      count += 1;
      // Each file travels with a header.
      size += file.size + 1000;
    }
  }
  if (!zones[0].files.length) throw new Error("Add the delivered files first.");
  if (count > limits.files || size > limits.bytes) throw new Error(limits.message);
  return body;
}

/** fetch cannot report the progress of an upload. */
function send(upload, body) {
  return new Promise((resolve, reject) => {
    upload.upload.onprogress = (event) => showProgress("Taking the files…", event.loaded / event.total);
    upload.onerror = upload.onabort = () => reject(new Error(NOT_SENT));
    upload.onload = () =>
      upload.status === 202
        ? resolve(JSON.parse(upload.responseText).url)
        : reject(new Error(upload.responseText));
    upload.open("POST", "jobs");
    upload.send(body);
  });
}

async function run(mine, submitter) {
  const body = filledForm(submitter);
  setBusy(true);
  showProgress("Taking the files…", 0);
  mine.url = await send(mine.upload, body);
  while (job === mine) {
    const status = await (await ask(mine.url)).json();
    if (job !== mine) return;
    if (status.done) return finish(mine.url, status);
    showProgress(status.share < 1 ? `Reading ${status.file}` : "Working out the figures…", status.share);
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

function finish(url, { results, files, errors }) {
  setBusy(false);
  showErrors(errors);
  const tabs = results.map((name) => {
    const tab = element("button", { type: "button" }, name[0].toUpperCase() + name.slice(1));
    tab.addEventListener("click", () => {
      for (const other of tabs) other.ariaPressed = other === tab;
      showResult(url, name, files.length ? files : [`${name}.html`, `${name}.xlsx`]);
    });
    return tab;
  });
  byId("tabs").replaceChildren(...tabs);
  tabs[0]?.click();
  byId(errors.length ? "errors" : "results").scrollIntoView({ block: "start" });
}

function showResult(url, name, downloads) {
  const address = (file) => `${url}/${encodeURIComponent(file)}`;
  byId("downloads").replaceChildren(...downloads.map((file) => downloadButton(address(file), file)));
  document.querySelector("iframe")?.remove();
  byId("results").append(element("iframe", { src: address(`${name}.html`), title: name }));
  byId("results").hidden = false;
}

/** A large workbook takes a while to make, and a plain link would show nothing meanwhile. */
function downloadButton(url, name) {
  const button = element("button", { type: "button", className: "primary" }, `Download ${name}`);
  button.addEventListener("click", async () => {
    Object.assign(button, { disabled: true, textContent: `Making ${name}…` });
    try {
      const href = URL.createObjectURL(await (await ask(url)).blob());
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      showErrors([error.message]);
      byId("errors").scrollIntoView();
    }
    Object.assign(button, { disabled: false, textContent: `Download ${name}` });
  });
  return button;
}

form.addEventListener("input", changed);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  forget();
  const mine = (job = { upload: new XMLHttpRequest() });
  run(mine, event.submitter).catch((error) => {
    if (job !== mine) return;
    setBusy(false);
    showErrors([error.message]);
  });
});
byId("cancel").addEventListener("click", forget);
addEventListener("pagehide", forget);

byId("quit").addEventListener("click", async () => {
  clearInterval(heartbeat);
  job = null;
  await fetch("quit", { method: "POST" }).catch(() => {});
  forget();
  document.querySelector("main").hidden = true;
  byId("quit").hidden = true;
  byId("stopped").hidden = false;
});

// A file dropped beside the boxes counts as a delivery; the browser would leave the page for it.
const zoneOf = (event) => zones.find((zone) => zone.section.contains(event.target)) ?? zones[0];
const highlight = (wanted) =>
  zones.forEach((zone) => zone.section.classList.toggle("over", zone === wanted));
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  highlight(zoneOf(event));
});
document.addEventListener("dragleave", () => highlight(null));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  highlight(null);
  if (fields.disabled) return;
  dropped(event.dataTransfer).then(
    (groups) => zoneOf(event).add(groups),
    () => showErrors(["These files could not be opened. Try the Choose buttons."]),
  );
});
