// Clauses or sentences, one on each line. Arcs run in the margin before them, and each link's label
// stands after the clause where it starts. Where the margin is full, the longest arcs are drawn
// only while they are chosen or pointed at; their labels still say where they go.

import { el, WRITTEN } from "../dom.js";
import { groupBy } from "../grouping.js";
import { arrowhead, assignLanes, lightOnHover, onNewWidth, path, restyled, spread, stroke, svg, tag } from "./drawing.js";
import { inTextOrder, placeOf } from "./links.js";

const [WIDEST_LANE, NARROWEST_LANE] = [14, 6];
const FIRST_LANE = 14;
const PORT = 8;

/** The segments that the server lists with the words, and any other at which a link ends. */
export function segmentsIn(words, kind, links) {
  const listed = words.flatMap((word) => (word.segments?.[kind] ?? []).map((each) => ({ ...each, opens: word.opens })));
  const all = [...links.flatMap(({ from, to }) => [from, to]), ...listed];
  return [...new Map(all.map((each) => [placeOf(each), each])).values()].sort(inTextOrder);
}

export class Rows {
  #arcs = [];
  #rows = [];
  #layer = el("div", { class: "arcs", "aria-hidden": "true" });

  constructor(text) {
    this.text = text;
    text.className = "segments";
    lightOnHover(text);
    onNewWidth(text, () => this.#layOut(this.#arcs));
  }

  show(segments) {
    this.#rows = segments.map(({ text, opens }, id) =>
      el(
        "div",
        { class: `segment${opens ? " opens" : ""}`, "data-bar": id },
        el("span", { class: "ordinal" }, id + 1),
        el("span", WRITTEN, text),
        el("span", { class: "tags" }),
      ),
    );
    this.#arcs = [];
    this.#layer.replaceChildren();
    this.text.replaceChildren(...this.#rows, this.#layer);
  }

  draw(arcs) {
    if (!this.#layer.firstChild || !restyled(this.text, this.#arcs, arcs)) this.#layOut(arcs);
    this.#arcs = arcs;
  }

  #layOut(arcs) {
    if (!this.text.clientWidth) return;
    const starting = groupBy(arcs, (arc) => arc.from);
    const worded = (arc) => tag(arc, `${arc.caption} ${arc.directed ? "→" : "↔"} ${arc.to + 1}`);
    this.#rows.forEach((row, id) => row.lastChild.replaceChildren(...(starting.get(id) ?? []).map(worded)));
    const { paddingInlineStart, direction } = getComputedStyle(this.text);
    const margin = parseFloat(paddingInlineStart);
    this.#layer.classList.toggle("mirrored", direction === "rtl");
    const port = (end, other) => {
      const { offsetTop, offsetHeight } = this.#rows[end];
      return { end, low: offsetTop + 2, high: offsetTop + offsetHeight - 2, order: 1 / (other - end) };
    };
    const routes = arcs.map((arc) => ({ arc, late: arc.is_shared, ports: [port(arc.from, arc.to), port(arc.to, arc.from)] }));
    spread(routes.flatMap((each) => each.ports), PORT);
    for (const each of routes) [each.low, each.high] = each.ports.map(({ at }) => at).sort((a, b) => a - b);
    const room = margin - FIRST_LANE - 2;
    const step = Math.min(Math.max(room / assignLanes(routes), NARROWEST_LANE), WIDEST_LANE);
    const most = Math.floor(room / step);
    const strokes = routes.map(({ arc, lane, ports: [{ at: first }, { at: last }] }) => {
      const x = margin - FIRST_LANE - Math.min(lane, most) * step;
      const look = lane >= most ? "whole" : "";
      const line = path([[margin, first], [x, first], [x, last], [margin, last]], look);
      return stroke(arc, line, arc.directed && arrowhead([margin, last], [-1, 0], look));
    });
    this.#layer.replaceChildren(svg("svg", {}, ...strokes));
  }
}
