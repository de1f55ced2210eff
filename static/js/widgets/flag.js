import { el } from "../dom.js";
import { WIDGETS } from "./registry.js";
import { setPressed } from "./row.js";

export function flag(field, form) {
  const button = form.button(field, ({ repeat }) => {
    if (!repeat) form.enter({ [field.name]: !form.values[field.name] });
  });
  return {
    element: el("div", { class: "field flag", "data-field": field.name }, button),
    update: ({ values }) => setPressed(button, values[field.name]),
  };
}

WIDGETS.flag = flag;
