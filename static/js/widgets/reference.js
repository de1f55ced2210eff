import { el } from "../dom.js";
import { WIDGETS } from "./registry.js";
import { row } from "./row.js";

/** Another item, named by the number that stands before it in the text. */
export function reference(field, form) {
  const input = el("input", {
    "aria-label": field.label,
    inputmode: "numeric",
    placeholder: "Its number",
    enterkeyhint: "done",
    oninput: () => input.setCustomValidity(""),
    onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      const found = Object.entries(form.numbers).find(([, number]) => number === Number(input.value));
      if (found && Number(found[0]) !== form.item) {
        input.blur();
        form.enter({ [field.name]: Number(found[0]) }, { concludes: true });
      } else {
        input.setCustomValidity(`Give the number of another ${form.scheme.unit}.`);
        input.reportValidity();
      }
    },
  });
  const element = row(field, input);
  let arriving = false;
  return {
    element,
    reset: () => (arriving = true),
    update({ values, unanswered }) {
      element.hidden = element.classList.contains("is-idle");
      input.value = form.numbers[values[field.name]] ?? "";
      if (unanswered[0] === field && !arriving) input.focus();
      arriving = false;
    },
  };
}

WIDGETS.reference = reference;
