import { call, report } from "./api.js";
import { element, find, percent } from "./dom.js";

const TASKS = {
  ranking: ["Which wording wins?", "headline tests", "in picking the winner of two wordings"],
  effectiveness: ["Clicked, and read?", "stories", "in saying whether a story beats your typical one"],
  key_sentences: ["Which sentences get shared?", "articles", "in telling a shared sentence from another"],
  compression: ["Which words can go?", "examples", "in choosing whether an idea for a headline keeps a word"],
};

function card([task, [question, groups, feat]], model) {
  const title = element("h2", {}, question);
  if (!model) return element("li", {}, title, element("p", { className: "aside" }, "It hasn’t learned this yet."));
  return element(
    "li",
    {},
    title,
    element("p", { className: "figure" }, `${percent(model.accuracy)} right`),
    element("p", {}, `${feat}, on ${model.test_groups.toLocaleString("en")} ${groups} that it had never seen.`),
    element("p", { className: "aside" }, `The best simple method: ${percent(model.best_baseline)}. A coin: 50%.`),
    // How well the tables matched is the engineer's concern, and is in the report.
    ...model.notes.filter((note) => !note.includes("match an article")).map((note) => element("p", { className: "note" }, note)),
    element("button", { type: "button", onclick: () => open(task).catch((error) => report(open, error)) }, "Read the full report"),
  );
}

async function open(task) {
  const frame = find("#report");
  frame.srcdoc = await (await call(`release/${task}/report`)).text();
  frame.hidden = false;
  frame.scrollIntoView();
  frame.focus();
}

try {
  const { release, tasks } = await (await call("release")).json();
  find("#serving").textContent = `The desk is answering from release ${release}.`;
  find("#tasks").append(...Object.entries(TASKS).map((entry) => card(entry, tasks[entry[0]])));
} catch (error) {
  report(call, error);
}
