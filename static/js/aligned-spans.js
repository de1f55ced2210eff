// The annotators' spans under the text, for the adjudicator. A bar is solid while it is ticked.

import { byId, pageData } from "./dom.js";
import { patch } from "./patch.js";
import { drawLanes } from "./span-lanes.js";

const { words } = pageData("editor");
const lanes = pageData("lanes");
const [bars, links] = [lanes.filter(({ between }) => !between), lanes.filter(({ between }) => between)];
const boxes = new Map([...document.querySelectorAll("[name^=span]")].map((each) => [each.value, each]));
const box = (id) => boxes.get(String(id));
const { form } = box([...bars, ...links][0].id);
let drawLinks;

function draw() {
  const looks = bars.map((bar) => ({ ...bar, look: box(bar.id).checked ? "" : "hollow" }));
  patch(byId("aligned"), drawLanes(words, looks));
  drawLinks?.();
}

form.addEventListener("change", (/** @type {any} */ { target }) => {
  if (target.name === "reason") return;
  draw();
  // One's own reading starts from the ticks, which the server now has to put together.
  const own = target.form.elements.edit;
  delete own.dataset.opens;
  own.type = "submit";
});
byId("aligned").addEventListener("click", ({ target }) => {
  box(target.dataset.bar)?.closest("details")?.setAttribute("open", "");
  box(target.dataset.bar)?.click();
});
draw();
if (links.length) {
  drawLinks = (await import("./relations/comparing.js")).compare(byId("aligned"), words, bars, links, box);
  drawLinks();
}
