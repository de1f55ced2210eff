// The annotators' links in the text, for the adjudicator. An arc is solid while it is ticked, and
// faint if everyone drew it. A link is never left ticked without its ends.

import { el } from "../dom.js";
import { groupBy } from "../grouping.js";
import { light } from "./drawing.js";
import { placeOf } from "./links.js";
import { Prose } from "./prose.js";
import { Rows, segmentsIn } from "./rows.js";

/** `box(id)` is the control of a span or a link. Returns what draws the links as they are ticked. */
export function compare(marking, words, bars, links, box) {
  const home = document.querySelector("[data-context]");
  home.classList.add("linking", "compared");
  home.tabIndex = 0;
  home.replaceChildren(marking);
  marking.hidden = !bars.length;
  const barsOf = (link, side) => bars.filter((bar) => bar.field === link.between && placeOf(bar) === placeOf(link[side]));
  const onSpans = links.filter((link) => !link.segments);
  const boards = [...groupBy(links, (link) => link.segments)].map(([kind, own]) => {
    if (!kind) return { own, board: new Prose(marking), end: (link, side) => barsOf(link, side)[0].id };
    const [segments, board] = [segmentsIn(words, kind, own), new Rows(home.appendChild(el("div")))];
    board.show(segments);
    return { own, board, end: (link, side) => segments.findIndex((each) => placeOf(each) === placeOf(link[side])) };
  });

  const lackingEnds = (link) => ["from", "to"].map((side) => barsOf(link, side)).filter((end) => !end.some(({ id }) => box(id).checked));
  const { form } = box(links[0].id);
  // Before the page draws, which listens on the form.
  const keepEnds = ({ target }) => {
    const [link, bar] = [onSpans, bars].map((all) => all.find(({ id }) => box(id).name === target.name && (box(id) === target || all === bars)));
    // Where the labels of an end differ, the choice among them is still the adjudicator's.
    if (link && target.checked) lackingEnds(link).forEach((end) => (end.length === 1 ? (box(end[0].id).checked = true) : reopen(box(end[0].id))));
    if (bar) onSpans.filter((each) => lackingEnds(each).some((end) => end.includes(bar))).forEach(({ id }) => leaveOut(box(id)));
  };
  form.addEventListener("change", keepEnds, { capture: true });

  home.addEventListener("click", ({ target }) => {
    const control = box(target.closest("[data-link]")?.dataset.link);
    if (!control) return;
    control.closest("details")?.setAttribute("open", "");
    control.click();
    control.scrollIntoView({ block: "nearest" });
  });
  let pointedAt;
  const pointAt = ({ target }) => {
    const id = target.closest("tr")?.querySelector("input")?.value;
    if (id === pointedAt) return;
    light(home, (pointedAt = id));
    const shown = home.querySelector(`span[data-link="${id}"], .marking [data-bar="${id}"]`);
    if (!shown) return;
    const offset = shown.getBoundingClientRect().top - home.getBoundingClientRect().top;
    if (offset < 40 || offset > home.clientHeight - 40) home.scrollTop += offset - home.clientHeight / 2;
  };
  for (const type of ["focusin", "pointerover"]) form.addEventListener(type, pointAt);

  return () => {
    const look = ({ id, is_shared }) => (!box(id).checked ? "hollow" : is_shared ? "agreed" : "");
    for (const { own, board, end } of boards) {
      board.draw(own.map((link) => ({ ...link, from: end(link, "from"), to: end(link, "to"), target: link.to, look: look(link) })));
    }
    light(home, pointedAt);
  };
}

const noneOf = (control) => control.form.querySelector(`[name="${control.name}"][value=none]`);

function leaveOut(control) {
  control.checked = false;
  if (noneOf(control)) noneOf(control).checked = true;
}

function reopen(control) {
  if (noneOf(control)) noneOf(control).checked = false;
}
