// Schemes name keys as on a US keyboard. They are matched by position, so that the three
// features stay in three rows on any layout, and shown as the user's own keyboard prints them.

import { el } from "./dom.js";

const PUNCTUATION = {
  Minus: "-", Equal: "=", BracketLeft: "[", BracketRight: "]",
  Semicolon: ";", Quote: "'", Comma: ",", Period: ".", Slash: "/",
};
const LEARNED = "clausewise:keyboard";
const printed = JSON.parse(localStorage.getItem(LEARNED) ?? "{}");

const nameOf = (code) =>
  PUNCTUATION[code] ?? code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1].toLowerCase();

/** The scheme's name for the key that was pressed, if it has one. */
export function keyOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const name = nameOf(event.code);
  if (name && !event.shiftKey) learn(name, event.key);
  return name;
}

export const isTyping = (event) =>
  event.target.matches?.("textarea, select, input:not([type=checkbox], [type=radio])");

export const HAS_KEYS = !matchMedia("(hover: none) and (pointer: coarse)").matches;

export const keycap = (name) => name && el("kbd", { "data-cap": name }, printed[name] ?? name);

function learn(name, character) {
  // French keyboards print the digits on the same keys, behind Shift.
  if (/\d/.test(name) || character.length !== 1) return;
  if ((printed[name] ?? name) === character.toLowerCase()) return;
  printed[name] = character.toLowerCase();
  localStorage.setItem(LEARNED, JSON.stringify(printed));
  relabel();
}

function relabel() {
  for (const cap of document.querySelectorAll("[data-cap]")) {
    cap.textContent = printed[cap.dataset.cap] ?? cap.dataset.cap;
  }
}

relabel();
// Only some browsers tell the layout. The others teach it one key at a time.
navigator.keyboard?.getLayoutMap?.().then(
  (layout) => layout.forEach((character, code) => nameOf(code) && learn(nameOf(code), character)),
  () => {},
);
