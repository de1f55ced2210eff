// Arrow keys walk the hits. Space is the checkbox's own key.

import { isTyping } from "./keys.js";

const boxes = [...document.querySelectorAll(".hit input")];
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

addEventListener("keydown", (event) => {
  if (!(event.key in STEPS) || isTyping(event) || !boxes.length) return;
  event.preventDefault();
  boxes[boxes.indexOf(document.activeElement) + STEPS[event.key]]?.focus();
});
