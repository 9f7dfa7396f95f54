import { latest } from "./api.js";
import { element, find, withSpans } from "./dom.js";
import { dot, findings, verdict } from "./findings.js";

const LETTERS = "ABCDEFGHIJ";
const KEY_SENTENCES = 3;

const draft = find("#draft");
const headlines = find("#headlines");
const inputs = () => [...headlines.querySelectorAll("textarea")];
const body = () => (draft.value.trim() ? draft.value.toWellFormed() : null);

const judge = latest(async (ask) => {
  try {
    await judgeAgainst(body(), ask);
  } catch (error) {
    // The headlines can be judged even if the draft is refused.
    await judgeAgainst(null, ask);
    throw error;
  }
});

async function judgeAgainst(text, ask) {
  const typed = inputs().filter((input) => input.value.trim());
  const question = { headlines: typed.map((input) => input.value.toWellFormed()), access: find("#paid").checked ? "paid" : "free" };
  const detailed = { ...question, body: text, explain: true };
  // Asked each time, since a new release may have learned another task.
  const known = (await ask("release")).tasks;
  const [ranked, scored] = await Promise.all([
    typed.length && known.ranking ? ask("rank", detailed) : [],
    typed.length && known.effectiveness ? ask("score", known.ranking ? question : detailed) : [],
  ]);
  const rows = typed
    .map((input, n) => ({ item: input.parentNode, letter: LETTERS[inputs().indexOf(input)], ranked: ranked[n], scored: scored[n] }))
    .filter((row) => row.ranked || row.scored);
  show(rows);
  if (!known.ranking && !known.effectiveness) find("#verdict").textContent = "It hasn’t learned to judge headlines yet.";
  find("#simulated").hidden = !Object.values(known).some((model) => model.notes.includes("The data is simulated."));
}

function show(rows) {
  for (const item of headlines.children) {
    const row = rows.find((each) => each.item === item);
    find(".findings", item).replaceChildren(...(row ? findings(row, rows) : []));
  }
  const placed = rows.filter((row) => row.scored?.class);
  find("#dots").replaceChildren(...placed.map(dot));
  find(".quadrant").ariaLabel = "Each headline’s place by clicks and reading, as its own note says in words.";
  find("#map").hidden = !placed.length;
  find("#legend").hidden = !rows.length;
  find("#verdict").textContent = verdict(rows);
  document.body.classList.remove("stale");
}

const read = latest(async (ask) => {
  const text = body();
  const known = (await ask("release")).tasks;
  try {
    mark(text ?? "", text && known.key_sentences ? await ask("key-sentences", { body: text }) : []);
    offer(text && known.compression ? await ask("suggest", { body: text }) : null);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    mark("", []);
    offer(null);
    throw error;
  }
});

function mark(text, sentences) {
  const count = Math.min(KEY_SENTENCES, Math.floor(sentences.length / 2));
  const best = sentences.toSorted((a, b) => b.score - a.score).slice(0, count);
  const inOrder = sentences.filter((sentence) => best.includes(sentence));
  // Without a last character, a final line break would take no room.
  find("#marks").replaceChildren(...withSpans(`${text} `, inOrder, (_, words) => element("mark", {}, words)));
  find("#marks").scrollTop = draft.scrollTop;
  find("#key-sentences ol").replaceChildren(...best.map((each) => element("li", { dir: "auto" }, each.text)));
  find("#key-sentences").hidden = !best.length;
}

function offer(ideas) {
  const item = ({ headline, warnings }) => {
    const button = element("button", { type: "button", dir: "auto", onclick: () => adopt(headline) }, headline);
    return element("li", {}, button, ...warnings.map((text) => element("p", { className: "warning" }, text)));
  };
  find("#ideas").hidden = !ideas;
  find("#ideas .aside").textContent = ideas?.length ? "Choose one to add it to your headlines." : "No sentence here makes a headline by itself.";
  find("#ideas ul").replaceChildren(...(ideas ?? []).map(item));
}

function adopt(headline) {
  const input = inputs().find((each) => each.value === headline) ?? inputs().find((each) => !each.value.trim()) ?? add();
  if (!input) {
    find("#verdict").textContent = "There is no room for another headline. Remove one first.";
    return;
  }
  input.value = headline;
  input.focus();
  changed();
}

function add() {
  if (inputs().length === LETTERS.length) return null;
  headlines.append(find("#headline").content.cloneNode(true));
  relabel();
  return inputs().at(-1);
}

function relabel() {
  [...headlines.children].forEach((item, n) => {
    find(".letter", item).textContent = LETTERS[n];
    find("textarea", item).ariaLabel = `Headline ${LETTERS[n]}`;
    find(".remove", item).ariaLabel = `Remove headline ${LETTERS[n]}`;
  });
  find("#add").disabled = inputs().length === LETTERS.length;
}

function changed() {
  document.body.classList.add("stale");
  judge();
}

headlines.addEventListener("input", changed);
headlines.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  (inputs()[inputs().indexOf(event.target) + 1] ?? add())?.focus();
});
headlines.addEventListener("click", ({ target }) => {
  if (!target.matches(".remove")) return;
  const place = [...headlines.children].indexOf(target.parentNode);
  target.parentNode.remove();
  relabel();
  (inputs()[place] ?? inputs().at(-1) ?? add()).focus();
  changed();
});
find("#add").addEventListener("click", () => add()?.focus());
find("#paid").addEventListener("change", changed);
draft.addEventListener("scroll", () => (find("#marks").scrollTop = draft.scrollTop));
draft.addEventListener("input", () => {
  find("#marks").replaceChildren();
  read();
  changed();
});

add();
add();
show([]);
judge();
read();
