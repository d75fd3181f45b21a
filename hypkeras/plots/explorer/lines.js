// Drawing edges, which in the disk are arcs that meet the rim at right angles.

import { edges, isCurved } from "explorer/data.js";

const MOST_EDGES = 6000; // on the screen; more are a grey fog, and slow
const STRAIGHT = 0.05; // radians of an arc that the eye takes for a line

/** Those with an end on the screen, if they are few enough to help. */
export function paintEdges(context, state) {
  const { view } = state;
  const pairs = [];
  for (let at = 0; at < edges.length; at += 2) {
    const a = edges[at];
    const b = edges[at + 1];
    if (!(view.shows(a) || view.shows(b)) || !state.takesPart(a) || !state.takesPart(b)) continue;
    if (pairs.push([a, b]) > MOST_EDGES) return;
  }
  const opacity = Math.min(Math.max(7 / Math.sqrt(pairs.length), 0.1), 0.4);
  paintLinks(context, view, pairs, { strokeStyle: `rgb(80 85 92 / ${opacity})`, lineWidth: 0.8 });
}

export function paintLinks(context, view, pairs, style) {
  Object.assign(context, style);
  // One path of many crossing lines takes far longer to fill than the lines do one by one.
  for (const [a, b] of pairs.slice(0, MOST_EDGES)) {
    context.beginPath();
    trace(context, view, a, b);
    context.stroke();
  }
}

function trace(context, view, a, b) {
  const [ax, ay, bx, by] = [view.u[a], view.v[a], view.u[b], view.v[b]];
  const cross = ax * by - ay * bx;
  const [p, q] = [(1 + ax * ax + ay * ay) / 2, (1 + bx * bx + by * by) / 2];
  const centre = [(p * by - q * ay) / cross, (q * ax - p * bx) / cross];
  const radius = Math.hypot(ax - centre[0], ay - centre[1]);
  context.moveTo(view.left[a], view.top[a]);
  if (!isCurved || !(Math.hypot(ax - bx, ay - by) > STRAIGHT * radius)) {
    context.lineTo(view.left[b], view.top[b]);
    return;
  }
  const angleTo = (x, y) => Math.atan2(centre[1] - y, x - centre[0]);
  context.arc(
    ...view.toScreen(centre),
    radius * view.scale,
    angleTo(ax, ay),
    angleTo(bx, by),
    cross < 0,
  );
}
