export const find = (selector, within = document) => within.querySelector(selector);

export const percent = (share) => `${Math.round(100 * share)}%`;

/** Children that are strings become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The text, with each span wrapped. The service counts code points, and JavaScript doesn't. */
export function withSpans(text, spans, wrap) {
  const characters = [...text];
  const parts = [];
  let done = 0;
  for (const span of spans) {
    parts.push(characters.slice(done, span.start).join(""));
    parts.push(wrap(span, characters.slice(span.start, span.end).join("")));
    done = span.end;
  }
  return [...parts, characters.slice(done).join("")];
}
