// What the models said of the editor's headlines, in an editor's words.
import { element, percent, withSpans } from "./dom.js";

const PLACES = ["1st", "2nd", "3rd"];
// By clicks, then by reading: each its class, where both are clear, and its words.
const OUTLOOKS = {
  high: {
    high: ["effective", "Likely to be clicked and read"],
    usual: ["", "Likely to get more clicks than your typical story"],
    low: ["appealing", "Clicked but abandoned: it may promise too much"],
  },
  usual: {
    high: ["", "Typical clicks, and likely to be read further"],
    usual: ["", "Much like your typical story"],
    low: ["", "Typical clicks, but readers may leave early"],
  },
  low: {
    high: ["engaging", "Fewer will click, but they will read"],
    usual: ["", "Likely to get fewer clicks than your typical story"],
    low: ["non_effective", "Likely to be passed over"],
  },
};
const CLEAR_CHANCE = 0.6;
const NOTABLE_EFFECT = 0.15;
const MOST_HIGHLIGHTS = 4;

const list = new Intl.ListFormat("en");

/** Each row has its `letter`, and `ranked` and `scored` where the release can give them. */
export function verdict(rows) {
  if (!rows.length) return "Type a headline to see how your readers would take to it.";
  if (!rows[0].ranked) return "These are judged as stories. To compare wordings, it needs your headline tests.";
  if (rows.length < 2) return "Add another wording to see which would win.";
  const close = rows.filter((row) => row.ranked.too_close_to_call);
  if (close.length) return `Too close to call between ${list.format(close.map((row) => row.letter))}.`;
  const [first, second] = rows.toSorted((a, b) => b.ranked.score - a.ranked.score);
  const edge = first.ranked.p_best / (first.ranked.p_best + second.ranked.p_best);
  const lead = edge > 0.75 ? "is clearly ahead" : "is a little ahead";
  const odds = `it would get more clicks than ${second.letter} ${Math.min(9, Math.round(10 * edge))} times in 10`;
  const but = first.scored && prospect(first.scored)[0] === "appealing" ? " But its readers are likely to leave early." : "";
  return `${first.letter} ${lead}: ${odds}.${but}`;
}

export function findings(row, rows) {
  const judged = row.ranked ?? row.scored;
  return [
    highlighted(judged),
    ...(row.ranked && rows.length > 1 ? [standing(row, rows)] : []),
    ...(row.scored ? [outlook(row.scored)] : []),
    ...(judged.warnings ?? []).map((warning) => element("p", { className: "warning" }, warning)),
  ];
}

export function dot({ letter, scored }) {
  const made = element("b", { className: `letter ${prospect(scored)[0]}` }, letter);
  made.style.left = percent(scored.p_clicks);
  made.style.top = percent(1 - scored.p_reading);
  return made;
}

function standing({ ranked }, rows) {
  const place = rows.filter((other) => other.ranked.score > ranked.score).length;
  const name = ranked.too_close_to_call ? "Joint 1st" : (PLACES[place] ?? `${place + 1}th`);
  const meter = element("progress", { value: ranked.p_best, ariaHidden: "true" });
  return element("p", { className: "standing" }, element("b", {}, name), meter, `${percent(ranked.p_best)} chance of the most clicks`);
}

function prospect({ p_clicks, p_reading }) {
  if (p_reading === null) return ["", `${percent(p_clicks)} chance of more clicks than your typical story`];
  const level = (chance) => (chance >= CLEAR_CHANCE ? "high" : chance <= 1 - CLEAR_CHANCE ? "low" : "usual");
  return OUTLOOKS[level(p_clicks)][level(p_reading)];
}

function outlook(scored) {
  const [kind, words] = prospect(scored);
  return element("p", { className: `outlook ${kind}` }, words);
}

function highlighted({ headline, words }) {
  const effect = (word) => word.effects.wins ?? word.effects.clicks;
  const strongest = words.toSorted((a, b) => Math.abs(effect(b)) - Math.abs(effect(a))).slice(0, MOST_HIGHLIGHTS);
  const notable = words.filter((word) => strongest.includes(word) && Math.abs(effect(word)) >= NOTABLE_EFFECT);
  const parts = withSpans(headline, notable, (word, text) => {
    const kind = effect(word) > 0 ? "helps" : "hurts";
    return element("span", { className: kind, title: `This word ${kind}` }, text);
  });
  return element("p", { className: "words", dir: "auto", hidden: !notable.length }, ...parts);
}
