// Talking to xliffeval, which runs on this computer.

import { announce, element, given } from "./elements.js";

const UNREACHABLE = "xliffeval is no longer running. Start it again.";
const NOT_SENT = "A file was moved or changed while it was being added. Add it again.";

/** The body is a Blob or anything that JSON can hold. */
export async function ask(path, method = "GET", body = undefined) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const options = isJson
    ? { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }
    : { method, body };
  const response = await fetch(`${given.tab}/${path}`, options).catch(async () => {
    const isAlive = await fetch("alive").catch(() => false);
    throw new Error(isAlive && body instanceof Blob ? NOT_SENT : UNREACHABLE);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Each of the dropped things is a list of {path, file}. */
export async function send(task, box, dropped) {
  const files = dropped.flat().map(({ file }) => file);
  const listing = dropped.map((each) => each.map(({ path, file }) => [path, file.size]));
  const body = new Blob([JSON.stringify(listing), "\n", ...files]);
  const { limits } = given;
  if (files.length > limits.files || body.size > limits.bytes) throw new Error(limits.message);
  return (await ask(`boxes/${box}?task=${task}`, "POST", body)).json();
}

/** Starts a job and follows it to its end. Gives nothing once `isWanted` says no. */
export async function follow(name, task, order, isWanted, onProgress) {
  await ask(`jobs/${name}?task=${task}`, "POST", order);
  while (isWanted()) {
    const status = await (await ask(`jobs/${name}`)).json();
    if (!isWanted()) break;
    if (status.done) return status;
    onProgress(status);
  }
  return null;
}

/** Has the server make a file of what a form holds. */
export const saveForm = (name, content) =>
  ask(`saved/${name}`, "POST", content).then(
    (response) => save(response, name),
    (error) => announce("failed", error),
  );

export async function save(response, name) {
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
