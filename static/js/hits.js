// Arrow keys walk the hits. Space is the checkbox's own key.

import { isTyping } from "./keys.js";

const boxes = [...document.querySelectorAll(".hit input")];
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

addEventListener("keydown", (event) => {
  if (isTyping(event) || !boxes.length) return;
  // In a form, Enter submits that form, so ticking a noun never accepts the hits.
  if (event.key === "Enter" && event.target === document.body && !event.repeat) boxes[0].form.requestSubmit();
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  boxes[boxes.indexOf(document.activeElement) + STEPS[event.key]]?.focus();
});
