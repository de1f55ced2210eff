// One reading outside a batch, such as an adjudicator's, entered on the form that annotators use.

import { byId, pageData } from "./dom.js";
import { Form } from "./form.js";
import { isTyping, keyOf } from "./keys.js";
import "./widgets/all.js";

const { scheme, numbers, item, values, words, scene } = pageData("editor");
const [reason, save] = ["own-reason", "own-save"].map(byId);
const dialog = reason.closest("dialog");

const form = new Form(byId("form"), scheme, numbers, (_, finished) => {
  offer();
  if (finished) reason.focus();
});

function offer() {
  byId("own-values").value = JSON.stringify(form.values);
  save.disabled = !form.assessment.complete;
}

addEventListener("keydown", (event) => {
  if ((dialog && !dialog.open) || event.defaultPrevented || isTyping(event)) return;
  if (form.intercept(event)) return event.preventDefault();
  if (event.key === "Enter" && [dialog, document.body].includes(event.target)) form.conclude() && reason.focus();
  else if (!form.press(keyOf(event), event)) return;
  event.preventDefault();
});

form.show(item, values, words, scene);
offer();
