// Arcs under running text, between the bars that span-lanes.js has drawn.
//
// Each line of text gets the room that its arcs need. An arc between two lines goes through a
// margin, so that it crosses no words. Where the margins are full, the longest arcs show only their
// two ends, and are drawn whole while they are chosen or pointed at.

import { el } from "../dom.js";
import { groupBy } from "../grouping.js";
import { arrowhead, assignLanes, lightOnHover, onNewWidth, path, restyled, spread, stroke, svg, tag } from "./drawing.js";
import { quoted } from "./links.js";

const LANE = 15;
const PORT = 9;
const MARGIN_LANE = 6;
const STUB = 12;
const FONT = "600 11px Inter, system-ui, sans-serif";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = FONT;

export class Prose {
  #arcs = [];
  #layer = el("div", { class: "arcs", "aria-hidden": "true" });

  constructor(text) {
    this.text = text;
    text.classList.add("with-arcs");
    lightOnHover(text);
    onNewWidth(text, () => this.#layOut(this.#arcs));
  }

  draw(arcs) {
    if (!this.#layer.isConnected || !restyled(this.text, this.#arcs, arcs)) this.#layOut(arcs);
    this.#arcs = arcs;
  }

  #layOut(arcs) {
    const { text } = this;
    const width = text.clientWidth;
    if (!width) return;
    const margin = parseFloat(getComputedStyle(text).paddingLeft);
    const { rows, ends } = this.#measure(arcs);
    const routes = arcs.filter((arc) => ends.has(arc.from) && ends.has(arc.to)).map((arc) => route(arc, ends, width));
    spread(routes.flatMap((each) => each.ports), PORT);
    throughMargins(routes.filter((each) => each.side), width, margin);
    const runs = groupBy(routes.flatMap((each) => runsOf(each, width, margin)), (run) => run.row);
    this.#makeRoom(rows, (row) => assignLanes(runs.get(row) ?? []));
    this.#layer.replaceChildren(svg("svg", {}, ...routes.map(drawn)), ...routes.map(captioned));
    text.append(this.#layer);
    // While the words are drawn anew, the text must not shrink and take the reader's place with it.
    const last = rows.at(-1);
    text.style.minHeight = last ? `${last.bottom + last.shift + last.room}px` : "";
  }

  /** The lines as they lie now, and where each end lies on its first line. */
  #measure(arcs) {
    const { text } = this;
    const origin = text.getBoundingClientRect();
    const [rows, rowOf] = [[], new Map()];
    for (const chunk of text.querySelectorAll(".chunk")) {
      const { top, bottom } = chunk.getBoundingClientRect();
      if (rows.at(-1)?.top !== top) rows.push({ index: rows.length, top, bottom: 0, floor: 0, widened: [] });
      const [row, margin] = [rows.at(-1), parseFloat(chunk.style.marginBottom) || 0];
      if (bottom - origin.top > row.bottom) Object.assign(row, { bottom: bottom - origin.top, tallest: chunk });
      row.floor = Math.max(row.floor, bottom - origin.top + margin);
      if (margin) row.widened.push(chunk);
      rowOf.set(chunk, row);
    }
    const [wanted, ends] = [new Set(arcs.flatMap(({ from, to }) => [from, to])), new Map()];
    for (const piece of text.querySelectorAll("[data-bar]")) {
      const id = Number(piece.dataset.bar);
      if (!wanted.has(id)) continue;
      const [row, box] = [rowOf.get(piece.closest(".chunk")), piece.getBoundingClientRect()];
      if (!ends.has(id)) ends.set(id, { row, low: Infinity, high: 0, bottom: box.bottom - origin.top });
      const end = ends.get(id);
      if (end.row !== row) continue;
      [end.low, end.high] = [Math.min(end.low, box.left - origin.left), Math.max(end.high, box.right - origin.left)];
    }
    return { rows, ends };
  }

  /** A line's room is the margin of its tallest word. `shift` is how far that moves the line. */
  #makeRoom(rows, lanesUnder) {
    let shift = 0;
    for (const row of rows) {
      const lanes = lanesUnder(row);
      Object.assign(row, { shift, room: lanes && lanes * LANE + 5 });
      shift += row.bottom + row.room - row.floor;
      for (const chunk of new Set([...row.widened, row.tallest])) chunk.style.marginBottom = chunk === row.tallest ? `${row.room}px` : "";
    }
  }
}

/** An arc's `side` is 0 within a line, and otherwise the nearer margin: -1 left, 1 right. */
function route(arc, ends, width) {
  const [from, to] = [ends.get(arc.from), ends.get(arc.to)];
  const middle = ({ low, high }) => (low + high) / 2;
  const side = from.row === to.row ? 0 : middle(from) + middle(to) < width ? -1 : 1;
  const port = (end, other) => {
    const way = side ? side * 2 * width : middle(other) - middle(end);
    // The arc that goes furthest leaves nearest the middle, so that arcs nest and do not cross.
    return { ...end, end, order: 1 / (way || 1) };
  };
  return { arc, side, late: arc.is_shared, ports: [port(from, to), port(to, from)] };
}

/** Give each route its `x` in a margin. One that is `far` has no lane of its own there. */
function throughMargins(routes, width, margin) {
  const most = Math.floor(margin / MARGIN_LANE) - 2;
  for (const [side, own] of groupBy(routes, (each) => each.side)) {
    for (const each of own) [each.low, each.high] = each.ports.map(({ row }) => row.index).sort((a, b) => a - b);
    assignLanes(own);
    for (const each of own) {
      const fromEdge = margin - (Math.min(each.lane, most) + 1) * MARGIN_LANE;
      Object.assign(each, { far: each.lane >= most, x: side < 0 ? fromEdge : width - fromEdge });
    }
  }
}

/** The level stretches of a route, one under each of its lines. The first has the caption. */
function runsOf(each, width, margin) {
  const { arc, side, far, ports: [from, to] } = each;
  each.words = far ? `${arc.caption} ${to.row.index < from.row.index ? "↑" : "↓"} ${quoted(arc.target, 18)}` : arc.caption;
  const half = ruler.measureText(each.words).width / 2 + 4;
  const beside = from.at + side * (half + STUB / 2);
  each.middle = Math.min(Math.max(side ? beside : (from.at + to.at) / 2, margin + half), width - margin - half);
  const run = ({ row }, ...xs) => ({ row, low: Math.min(...xs) - 2, high: Math.max(...xs) + 2 });
  const reach = (port) => (!side ? to.at : far ? port.at + side * STUB : each.x);
  each.runs = [run(from, from.at, reach(from), each.middle - half, each.middle + half)];
  if (side) each.runs.push(run(to, to.at, reach(to)));
  return each.runs;
}

const level = ({ row, lane }) => row.bottom + row.shift + (lane + 0.75) * LANE;

function drawn({ arc, side, far, x, ports, runs }) {
  const [start, tip] = ports.map((port) => [port.at, port.bottom + port.row.shift]);
  const [first, last] = [level(runs[0]), level(runs.at(-1))];
  const through = side ? [[x, first], [x, last]] : [];
  const whole = path([start, [start[0], first], ...through, [tip[0], last], tip], far ? "whole" : "");
  const stub = (point, y) => far && path([point, [point[0], y], [point[0] + side * STUB, y]]);
  return stroke(arc, whole, stub(start, first), stub(tip, last), arc.directed && arrowhead(tip, [0, 1]));
}

function captioned({ arc, words, middle, runs }) {
  const caption = tag(arc, words);
  Object.assign(caption.style, { left: `${middle}px`, top: `${level(runs[0])}px` });
  return caption;
}
