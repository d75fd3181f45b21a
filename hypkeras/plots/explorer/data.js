// What page_data.py wrote. Points are in order of prominence, so a smaller row is a larger hub.

import { byId } from "explorer/dom.js";

const NEAREST = 10;
const FARTHEST_RADIUS = 16; // beyond it, float64 cannot bring a point of the disk to the centre

function unpack(text, Type) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Type(bytes.buffer);
}

const raw = JSON.parse(byId("data").textContent);
const tangent = unpack(raw.tangent, Float64Array);
const knownNearest = raw.nearest && unpack(raw.nearest, Int32Array);

export const { ids, captions, hasNames, isCurved, isHierarchy, summary, note } = raw;
export const { palette, shades, nearestTitle } = raw;
export const count = ids.length;
export const sizes = unpack(raw.sizes, Float32Array);
/** Pairs of rows. In a hierarchy, each is a child and then its parent. */
export const edges = unpack(raw.edges, Uint32Array);
export const columns = raw.columns.map((column) => ({
  ...column,
  codes: column.codes && unpack(column.codes, Int32Array),
  values: column.values && unpack(column.values, Float64Array),
}));
/** In the unit disk, or for a flat map in the square around it. */
export const { x, y } = isCurved ? inDisk() : inSquare();

function inDisk() {
  const [x, y] = [new Float64Array(count), new Float64Array(count)];
  for (let row = 0; row < count; row++) {
    const radius = Math.hypot(tangent[2 * row], tangent[2 * row + 1]);
    const scale = radius && Math.tanh(Math.min(raw.shrink * radius, FARTHEST_RADIUS) / 2) / radius;
    x[row] = tangent[2 * row] * scale;
    y[row] = tangent[2 * row + 1] * scale;
  }
  return { x, y };
}

function inSquare() {
  const axes = [0, 1].map((axis) => tangent.filter((_, at) => at % 2 === axis));
  const lows = axes.map((values) => values.reduce((a, b) => Math.min(a, b)));
  const highs = axes.map((values) => values.reduce((a, b) => Math.max(a, b)));
  const half = Math.max(highs[0] - lows[0], highs[1] - lows[1]) / 2 || 1;
  const [x, y] = axes.map((values, axis) =>
    values.map((value) => (value - (lows[axis] + highs[axis]) / 2) / half),
  );
  return { x, y };
}

export const nameOf = (row) => (captions?.[row] ? `${captions[row]} (${ids[row]})` : ids[row]);

/** The other ends of the edges whose `end`, 0 or 1, is the row; hubs first. */
function across(row, end) {
  const others = [];
  for (let at = end; at < edges.length; at += 2) if (edges[at] === row) others.push(edges[at ^ 1]);
  return others.sort((a, b) => a - b);
}

export const parentsOf = (row) => across(row, 0);
export const childrenOf = (row) => across(row, 1);
export const neighboursOf = (row) => [...across(row, 0), ...across(row, 1)].sort((a, b) => a - b);

/** From the parent up to the root, by the largest parent where there are several. */
export function pathToRoot(row) {
  const parent = new Int32Array(count).fill(count);
  for (let at = 0; at < edges.length; at += 2) {
    parent[edges[at]] = Math.min(parent[edges[at]], edges[at + 1]);
  }
  const path = [];
  for (let above = parent[row]; above < count; above = parent[above]) path.push(above);
  return path;
}

/** By true distance, which the picture may have shrunk or flattened. */
export function nearestTo(row) {
  if (knownNearest) {
    const width = knownNearest.length / count;
    return [...knownNearest.subarray(row * width, (row + 1) * width)].filter((one) => one >= 0);
  }
  const best = [];
  for (let other = 0; other < count; other++) {
    const gap = separation(row, other);
    if (other === row || (best.length === NEAREST && gap >= best.at(-1).gap)) continue;
    best.push({ other, gap });
    best.sort((a, b) => a.gap - b.gap).splice(NEAREST);
  }
  return best.map(({ other }) => other);
}

/** cosh(distance) - 1, in a form that keeps its digits far out; if flat, the squared distance. */
function separation(a, b) {
  const [ax, ay, bx, by] = [tangent[2 * a], tangent[2 * a + 1], tangent[2 * b], tangent[2 * b + 1]];
  if (!isCurved) return (ax - bx) ** 2 + (ay - by) ** 2;
  const [ra, rb] = [Math.hypot(ax, ay), Math.hypot(bx, by)];
  const chord = ra && rb && (ax / ra - bx / rb) ** 2 + (ay / ra - by / rb) ** 2;
  return 2 * Math.sinh((ra - rb) / 2) ** 2 + (Math.sinh(ra) * Math.sinh(rb) * chord) / 2;
}
