// What both ways of drawing links share. An arc has `id`, `from` and `to` (the `data-bar` of its
// ends), `caption`, `colour`, `directed` and a `look`.

import { el } from "../dom.js";
import { groupBy } from "../grouping.js";

const CORNER = 5;
const HEAD = 3.5;

/** Give each run `{ low, high }` the first `lane` in which it meets no other: the shortest first, and `late` ones last. */
export function assignLanes(runs) {
  const lanes = [];
  for (const run of runs.toSorted((a, b) => Number(Boolean(a.late)) - Number(Boolean(b.late)) || a.high - a.low - (b.high - b.low))) {
    const free = lanes.findIndex((lane) => lane.every((other) => other.high < run.low || run.high < other.low));
    run.lane = free < 0 ? lanes.push([]) - 1 : free;
    lanes[run.lane].push(run);
  }
  return lanes.length;
}

/** Spread the ports of each end along it, in their `order`, so that no two arcs share a line. */
export function spread(ports, widest) {
  for (const same of groupBy(ports, (port) => port.end).values()) {
    const { low, high } = same[0];
    const step = Math.min(widest, (high - low) / same.length);
    same.sort((a, b) => a.order - b.order);
    same.forEach((port, index) => (port.at = (low + high) / 2 + (index - (same.length - 1) / 2) * step));
  }
}

export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const toward = ([x, y], [toX, toY], length) => {
  const share = Math.min(length / (Math.hypot(toX - x, toY - y) || 1), 0.5);
  return [x + (toX - x) * share, y + (toY - y) * share];
};

/** Through the points, with round corners. */
export function path(points, look = "") {
  const corners = points.slice(1, -1).map((at, n) => `L${toward(at, points[n], CORNER)}Q${at} ${toward(at, points[n + 2], CORNER)}`);
  return svg("path", { class: look, d: `M${points[0]}${corners.join("")}L${points.at(-1)}` });
}

/** With its tip at a point, coming from the direction `[dx, dy]`. */
export function arrowhead([x, y], [dx, dy], look = "") {
  const wing = (side) => [x + HEAD * (1.8 * dx + side * dy), y + HEAD * (1.8 * dy + side * dx)];
  return svg("path", { class: `head ${look}`, d: `M${x},${y}L${wing(1)}L${wing(-1)}Z` });
}

const looks = (arc) => ({ class: `arc colour-${arc.colour} ${arc.look}`, "data-link": arc.id });

export const stroke = (arc, ...parts) => svg("g", looks(arc), ...parts.filter(Boolean));

export const tag = (arc, words) => el("span", looks(arc), words);

/** Most keys change only which arc is chosen, and laying out 200 takes far longer than this. */
export function restyled(root, before, after) {
  const shape = (arcs) => JSON.stringify(arcs.map(({ look, ...rest }) => rest));
  if (shape(before) !== shape(after)) return false;
  for (const arc of after.filter(({ look }, n) => look !== before[n].look)) {
    for (const part of root.querySelectorAll(`[data-link="${arc.id}"]`)) part.setAttribute("class", looks(arc).class);
  }
  return true;
}

/** Bring out one arc, or with undefined none, and let the others step back. */
export function light(root, id) {
  for (const part of root.querySelectorAll(".arc")) part.classList.toggle("lit", part.dataset.link === String(id));
}

export function lightOnHover(root) {
  let hovered;
  root.addEventListener("pointerover", ({ target }) => {
    const id = target.closest("[data-link]")?.dataset.link;
    if (id !== hovered) light(root, (hovered = id));
  });
  root.addEventListener("pointerleave", () => light(root, (hovered = undefined)));
}

/** Lines break anew when the width changes, as when a dialog opens. */
export function onNewWidth(element, action) {
  let width;
  new ResizeObserver(() => {
    if (width !== (width = element.clientWidth)) requestAnimationFrame(action);
  }).observe(element);
}
