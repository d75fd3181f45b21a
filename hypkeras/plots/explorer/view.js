// From the data's coordinates to the screen: a translation of the disk, and then a magnifier.

import { count, edges, isCurved, x, y } from "explorer/data.js";
import { along, distance, offsetBetween, scaled, slide, within } from "explorer/disk.js";

const MOST_ZOOM = 5000;
const LEAST_ZOOM = isCurved ? 1 : 0.5;
const GRIP = 0.95; // nearer to the rim, a pixel would fling the whole graph away
const TOOLBAR = 30; // pixels at the top that the picture keeps clear of
const REACH = isCurved ? findReach() : 0;

/** How far the middle may stray from every point: enough to follow a long edge. */
function findReach() {
  const lengths = [];
  for (let at = 0; at < Math.min(edges.length, 4000); at += 2) {
    const [a, b] = [edges[at], edges[at + 1]];
    lengths.push(distance([x[a], y[a]], [x[b], y[b]]));
  }
  const long = lengths.sort((a, b) => a - b)[Math.floor(0.9 * lengths.length)] ?? 0;
  return Math.min(Math.max(0.8, long / 2), 1.5);
}

export class View {
  width = 1;
  height = 1;
  /** Each point's place in the magnifier's plane, and on the screen in CSS pixels. */
  u = Float64Array.from(x);
  v = Float64Array.from(y);
  left = new Float32Array(count);
  top = new Float32Array(count);
  /** The point of the disk that is brought to its middle. */
  focus = [0, 0];
  /** The point of the magnifier's plane that is in the middle of the screen. */
  centre = [0, 0];
  zoom = 1;

  get scale() {
    return 0.48 * Math.max(1, Math.min(this.width, this.height - TOOLBAR)) * this.zoom;
  }

  get middle() {
    return [this.width / 2, (this.height + TOOLBAR) / 2];
  }

  /** Whether dragging moves through hyperbolic space, and not the magnifier. */
  get slides() {
    return isCurved && this.zoom === 1;
  }

  toScreen([u, v]) {
    const [left, top] = this.middle;
    return [left + (u - this.centre[0]) * this.scale, top - (v - this.centre[1]) * this.scale];
  }

  toPlane([left, top]) {
    const [middleLeft, middleTop] = this.middle;
    return [
      this.centre[0] + (left - middleLeft) / this.scale,
      this.centre[1] - (top - middleTop) / this.scale,
    ];
  }

  /** The loop of `slide` and `toScreen` is spelled out, as it runs for every point in a frame. */
  project() {
    const { u, v, left, top, scale } = this;
    const [a, b] = scaled(this.focus, -1);
    const [originLeft, originTop] = this.toScreen([0, 0]);
    for (let row = 0; row < count; row++) {
      const real = 1 + a * x[row] + b * y[row];
      const imaginary = a * y[row] - b * x[row];
      const norm = real * real + imaginary * imaginary;
      u[row] = ((x[row] + a) * real + (y[row] + b) * imaginary) / norm;
      v[row] = ((y[row] + b) * real - (x[row] + a) * imaginary) / norm;
      left[row] = originLeft + u[row] * scale;
      top[row] = originTop - v[row] * scale;
    }
  }

  shows(row) {
    const left = this.left[row];
    const top = this.top[row];
    return left >= 0 && top >= 0 && left < this.width && top < this.height;
  }

  /** Carry what is at one place on the screen to another. */
  drag(from, to) {
    const [start, end] = [this.toPlane(from), this.toPlane(to)];
    if (!this.slides) {
      this.set({ centre: this.centre.map((value, axis) => value + start[axis] - end[axis]) });
      return;
    }
    const held = slide(within(start, GRIP), this.focus);
    this.set({ focus: scaled(offsetBetween(held, within(end, GRIP)), -1) });
  }

  /** What is at the place on the screen stays there. */
  zoomAt(place, factor) {
    const fixed = this.toPlane(place);
    const zoom = Math.min(Math.max(this.zoom * factor, LEAST_ZOOM), MOST_ZOOM);
    const centre = fixed.map(
      (value, axis) => value + ((this.centre[axis] - value) * this.zoom) / zoom,
    );
    this.set({ zoom, centre });
  }

  /** Whatever is asked for, the data stays in reach. */
  set({ focus = this.focus, centre = this.centre, zoom = this.zoom }) {
    this.zoom = Math.min(Math.max(zoom, LEAST_ZOOM), MOST_ZOOM);
    if (!isCurved) {
      this.centre = centre.map((value) => Math.min(Math.max(value, -1), 1));
      return;
    }
    if (this.zoom < 1.001) this.zoom = 1;
    this.centre = within(centre, Math.min(1, 1.5 * (this.zoom - 1)));
    if (focus !== this.focus) this.focus = nearData(within(focus, 1 - 1e-8));
  }
}

function nearData(focus) {
  const [a, b] = focus;
  let [nearest, least] = [0, Infinity];
  for (let row = 0; row < count; row++) {
    // In the order of hyperbolic distance from the focus.
    const gap = ((x[row] - a) ** 2 + (y[row] - b) ** 2) / (1 - x[row] ** 2 - y[row] ** 2);
    if (gap < least) [nearest, least] = [row, gap];
  }
  const point = [x[nearest], y[nearest]];
  // The first view must stay allowed, even of a ring with nothing in its middle.
  const excess = Math.min(distance(point, focus), distance([0, 0], focus)) - REACH;
  if (excess <= 0) return focus;
  const goal = distance(point, focus) < distance([0, 0], focus) ? point : [0, 0];
  return along(focus, goal, excess / distance(focus, goal));
}
