// One frame of the picture, and what lies at a place in it.

import { count, isCurved } from "explorer/data.js";
import { paintEdges, paintLinks } from "explorer/lines.js";
import { NamePainter } from "explorer/names.js";
import { PointPainter, pointRadius } from "explorer/points.js";

const MOST_DENSITY = 2; // device pixels to a CSS pixel; more cost time and show nothing more

export class Painter {
  names = new NamePainter();
  #points = new PointPainter();
  #rows = new Int32Array(count);
  #isWaiting = false;
  shown = new Int32Array(0);

  constructor(canvas, state) {
    this.canvas = canvas;
    this.state = state;
    this.context = canvas.getContext("2d", { alpha: false });
    state.on("view choice selection colours", () => this.request());
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /** However many changes ask for it, a frame is painted once. */
  request() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame(() => {
      this.#isWaiting = false;
      this.paint();
    });
  }

  paint() {
    const { context, state } = this;
    const { view } = state;
    view.project();
    let found = 0;
    for (let row = 0; row < count; row++) if (view.shows(row)) this.#rows[found++] = row;
    this.shown = this.#rows.subarray(0, found);

    context.fillStyle = "#fff";
    context.fillRect(0, 0, view.width, view.height);
    if (isCurved) this.#circle(view.toScreen([0, 0]), view.scale, "#9aa3ad", 1);
    paintEdges(context, state);
    this.#points.paint(context, state, this.shown);
    if (state.chosen >= 0) this.#paintChoice();
    this.names.paint(context, state, this.shown);
    if (state.lasso) this.#paintLasso();
    if (this.canvas.matches(":focus-visible")) this.#circle(view.middle, 12, "#2563c9", 1);
    state.announce("painted");
  }

  /** The point under a place, else a name there, else the nearest point within reach; or -1. */
  rowAt(place, reach) {
    const exact = this.nearestRow(place, pointRadius(this.state.view) + 1);
    const named = this.names.rowAt(place);
    // In a dense cloud there is a point under every letter.
    if (named >= 0 && this.state.takesPart(named) && (exact < 0 || this.shown.length > 400))
      return named;
    return exact >= 0 ? exact : this.nearestRow(place, reach);
  }

  nearestRow([left, top], reach) {
    const { view } = this.state;
    let [best, least] = [-1, reach ** 2];
    for (const row of this.shown) {
      const gap = (view.left[row] - left) ** 2 + (view.top[row] - top) ** 2;
      if (gap < least && this.state.takesPart(row)) [best, least] = [row, gap];
    }
    return best;
  }

  #resize() {
    const { canvas, state } = this;
    const density = Math.min(devicePixelRatio, MOST_DENSITY);
    state.view.width = Math.max(canvas.clientWidth, 1);
    state.view.height = Math.max(canvas.clientHeight, 1);
    canvas.width = state.view.width * density;
    canvas.height = state.view.height * density;
    this.context.scale(density, density);
    this.paint();
  }

  #paintChoice() {
    const { view, chosen, path, linked } = this.state;
    const spokes = linked.map((other) => [chosen, other]);
    const chain = path.map((above, at) => [path[at - 1] ?? chosen, above]);
    const opacity = spokes.length > 50 ? 0.3 : 0.7;
    paintLinks(this.context, view, spokes, {
      strokeStyle: `rgb(20 24 29 / ${opacity})`,
      lineWidth: 1,
    });
    paintLinks(this.context, view, chain, { strokeStyle: "#14181d", lineWidth: 2 });
    for (const row of path) this.#circle([view.left[row], view.top[row]], 4, "#14181d", 1.5);
    this.#circle([view.left[chosen], view.top[chosen]], pointRadius(view) + 4, "#14181d", 2);
  }

  #paintLasso() {
    const { context } = this;
    Object.assign(context, { strokeStyle: "#2563c9", fillStyle: "#2563c91a", lineWidth: 1.5 });
    context.beginPath();
    for (const place of this.state.lasso) context.lineTo(...place);
    context.closePath();
    context.fill("evenodd");
    context.stroke();
  }

  #circle(place, radius, strokeStyle, lineWidth) {
    Object.assign(this.context, { strokeStyle, lineWidth });
    this.context.beginPath();
    this.context.arc(...place, radius, 0, 2 * Math.PI);
    this.context.stroke();
  }
}
