// The annotators' form as a scheme that is being edited would give it.

import { byId, pageData } from "./dom.js";
import { Form } from "./form.js";
import { isTyping, keyOf } from "./keys.js";
import "./widgets/all.js";

const source = byId("source");
const SAMPLE = [..."Try marking some of these words".matchAll(/\S+/g)].map(({ 0: text, index }) => ({
  begin: index, end: index + text.length, text, gap: index ? " " : "",
}));
let form;

function mount() {
  form = byId("described") && new Form(byId("form"), pageData("described"), { 1: 1, 2: 2 }, () => {});
  form?.show(1, {}, SAMPLE);
}

function select(number) {
  const lines = source.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + lines[number - 1].length);
  source.scrollTop = (source.scrollHeight * (number - 6)) / lines.length;
}

addEventListener("htmx:afterSwap", mount);
addEventListener("click", ({ target }) => target.dataset.line && select(Number(target.dataset.line.match(/\d+/))));
addEventListener("keydown", (event) => !isTyping(event) && (form?.intercept(event) || form?.press(keyOf(event), event)) && event.preventDefault());
mount();
