// Writing names beside points, for as many as there is room.

import { captions, edges, hasNames, ids, x, y } from "explorer/data.js";

const LINE = 15;
const LONGEST = 32; // letters
const MOST_NAMES = 150;
const FEW_POINTS = 400; // on the screen, from which any of them may be named
const HUBS = 25;
const MOST_NAMED_CLASSES = 30;

export const shortened = (text) => {
  const letters = [...text];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : text;
};

export class NamePainter {
  /** The names on the screen, each with its row and its box. */
  placed = [];
  #classMiddles = new WeakMap();

  paint(context, state, shown) {
    this.placed = [];
    const { chosen, path, linked, view } = state;
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    Object.assign(context, { fillStyle: "#14181d", strokeStyle: "#fff", lineWidth: 3 });
    const write = (row, sides) =>
      this.#write(context, view, row, captions?.[row] || ids[row], sides);

    context.font = "bold 12px system-ui, sans-serif";
    for (const row of chosen < 0 ? [] : [chosen, ...path]) write(row, Infinity);
    if (!edges.length && shown.length > FEW_POINTS) this.#writeClasses(context, state);
    context.font = "12px system-ui, sans-serif";
    for (const row of linked.slice(0, Math.min(HUBS * view.zoom, FEW_POINTS))) write(row, 4);
    if (hasNames)
      for (const row of candidates(state, shown)) write(row, shown.length < 100 ? 4 : 1);
  }

  rowAt([left, top]) {
    const isHit = (box) =>
      Math.abs(box.left - left) < box.half && Math.abs(box.top - top) < LINE / 2;
    return this.placed.find((box) => box.isName && isHit(box))?.row ?? -1;
  }

  /** A map of many points is easier to read by its classes than by any point's name. */
  #writeClasses(context, state) {
    const { colouring } = state;
    if (!colouring.column?.classes || colouring.classes.length > MOST_NAMED_CLASSES) return;
    if (!this.#classMiddles.has(colouring))
      this.#classMiddles.set(colouring, classMiddles(colouring));
    for (const { row, name } of this.#classMiddles.get(colouring)) {
      if (state.takesPart(row) && this.#write(context, state.view, row, name, 1))
        this.placed.at(-1).isName = false;
    }
  }

  /** Tries so many sides of the point, and says whether one was free. */
  #write(context, view, row, whole, sides) {
    const isDone =
      this.placed.length >= MOST_NAMES || this.placed.some((box) => box.isName && box.row === row);
    if (isDone || !view.shows(row)) return false;
    const text = shortened(whole);
    const half = context.measureText(text).width / 2 + 3;
    const [across, up] = [half + 7, LINE - 2];
    const shifts = [
      [0, -up],
      [0, up],
      [across, 0],
      [-across, 0],
      [across, -up],
      [-across, up],
      [across, up],
      [-across, -up],
      [0, -2 * up - 2],
      [0, 2 * up + 2],
    ];
    for (const [right, down] of shifts.slice(0, sides)) {
      const left = Math.min(Math.max(view.left[row] + right, half), view.width - half);
      const top = view.top[row] + down;
      const collides = (box) =>
        Math.abs(box.left - left) < box.half + half && Math.abs(box.top - top) < LINE;
      if (top < LINE / 2 || top > view.height - LINE / 2 || this.placed.some(collides)) continue;
      this.placed.push({ row, left, top, half, isName: true });
      context.strokeText(text, left, top);
      context.fillText(text, left, top);
      return true;
    }
    return false;
  }
}

/** The hubs on the screen, more of them further in; or everything, once little is in view. */
function candidates(state, shown) {
  const rows = state.selection ? shown.filter((row) => state.takesPart(row)) : shown;
  if (rows.length <= FEW_POINTS / (state.view.zoom > 1 ? 1 : 3)) return rows;
  return edges.length ? rows.subarray(0, Math.min(HUBS * state.view.zoom, FEW_POINTS)) : [];
}

/** For each class that hangs together, the point that is nearest to its median. */
function classMiddles(colouring) {
  const members = new Map(colouring.classes.map(({ code }) => [code, []]));
  colouring.codes.forEach((code, row) => {
    if (members.get(code).length < 1000) members.get(code).push(row);
  });
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  return colouring.classes.flatMap(({ code, name }) => {
    const rows = members.get(code);
    const [a, b] = [x, y].map((axis) => median(rows.map((row) => axis[row])));
    const gap = (row) => Math.hypot(x[row] - a, y[row] - b);
    const row = rows.reduce((best, other) => (gap(other) < gap(best) ? other : best));
    return median(rows.map(gap)) < 0.35 && code < colouring.column.classes.length
      ? [{ row, name }]
      : [];
  });
}
