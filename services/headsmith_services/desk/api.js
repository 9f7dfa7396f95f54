import { element, find } from "./dom.js";

const TYPING_PAUSE_MS = 250;
const RETRY_MS = 1000;

let keyGiven = null;

function askForKey() {
  keyGiven ??= new Promise((resolve) => {
    const input = element("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
    const question = sessionStorage.apiKey ? "That key wasn’t accepted. Try again:" : "Enter your newsroom’s key:";
    const form = element("form", { method: "dialog" }, element("label", {}, question, input), element("button", {}, "Continue"));
    const dialog = element("dialog", {}, form);
    dialog.addEventListener("close", () => {
      sessionStorage.apiKey = input.validity.valid ? input.value.trim() : "";
      dialog.remove();
      keyGiven = null;
      resolve();
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return keyGiven;
}

/** Asks for the key when that is what is missing, and waits when the service is busy. */
export async function call(path, question, signal) {
  for (;;) {
    const key = sessionStorage.apiKey ?? "";
    const sending = question && { method: "POST", body: JSON.stringify(question) };
    const headers = { "Content-Type": "application/json", "X-API-Key": key };
    const response = await fetch(path, { ...sending, headers, signal });
    if (response.ok) return response;
    if (response.status === 401) {
      if (key === (sessionStorage.apiKey ?? "")) await askForKey();
    } else if (response.status === 429) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } else {
      const refusal = await response.json().catch(() => ({}));
      throw new Error(refusal.error ?? `It answered ${response.status}.`);
    }
  }
}

const troubles = new Map();

export function report(source, error) {
  if (!error) troubles.delete(source);
  else troubles.set(source, error instanceof TypeError ? "Headsmith can’t be reached. Your text is still here." : error.message);
  find("#trouble").textContent = [...new Set(troubles.values())].join(" ");
  find("#trouble").hidden = !troubles.size;
}

/** Runs `work` once typing pauses. An earlier run is abandoned, so a late answer never shows. */
export function latest(work) {
  let timer, running;
  return () => {
    clearTimeout(timer);
    running?.abort();
    const { signal } = (running = new AbortController());
    const ask = async (path, question) => {
      const answer = await (await call(path, question, signal)).json();
      signal.throwIfAborted();
      return answer.results ?? answer;
    };
    timer = setTimeout(() => work(ask).then(() => report(work), (error) => signal.aborted || report(work, error)), TYPING_PAUSE_MS);
  };
}
