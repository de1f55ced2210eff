import { el } from "../dom.js";
import { choice } from "./choice.js";
import { WIDGETS } from "./registry.js";

export function scale(field, form) {
  const widget = choice(field, form);
  const options = widget.element.querySelector(".options");
  options.classList.add("scale");
  options.append(el("div", { class: "scale-ends" }, el("span", {}, field.low), el("span", {}, field.high)));
  return widget;
}

WIDGETS.scale = scale;
