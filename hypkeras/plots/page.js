"use strict";
// Draws a scene from page.py. Text from the data only ever goes into textContent or a canvas.
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const unpack = (text, Type) => new Type(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const tangent = unpack(data.tangent, Float64Array);
const edges = unpack(data.edges, Uint32Array);
const codes = unpack(data.codes, Uint8Array);
const count = codes.length;
const names = data.names ?? Array.from(codes, (_, row) => `row ${row}`);
const canvas = element("view");
const context = canvas.getContext("2d");

const degree = new Uint32Array(count);
edges.forEach((end) => degree[end]++);
const hubs = edges.length ? [...degree.keys()].sort((a, b) => degree[b] - degree[a]) : [];
// Little-endian RGBA, as the pixel buffer wants it.
const inks = data.palette.map((hex) => Number("0xff" + hex.slice(1).match(/../g).reverse().join("")));

// Positions in the unit disk, or for a flat map in the square around it.
const x = new Float64Array(count);
const y = new Float64Array(count);
const view = { zoom: 1, size: 1, chosen: -1, neighbours: [], only: -1, waiting: false, glide: 0 };
let image;

function reset() {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let row = 0; row < count; row++) {
    const [u, v] = [tangent[2 * row], tangent[2 * row + 1]];
    const radius = Math.hypot(u, v);
    const scale = data.hyperbolic && radius ? Math.tanh(Math.min(radius, 30) / 2) / radius : 1;
    [x[row], y[row]] = [u * scale, v * scale];
    [left, right, bottom, top] = [Math.min(left, u), Math.max(right, u), Math.min(bottom, v), Math.max(top, v)];
  }
  const half = Math.max(right - left, top - bottom) / 2 || 1;
  for (let row = 0; row < count && !data.hyperbolic; row++) {
    [x[row], y[row]] = [(x[row] - (left + right) / 2) / half, (y[row] - (bottom + top) / 2) / half];
  }
  Object.assign(view, { zoom: 1, glide: view.glide + 1 });
  choose(-1);
}

// The isometry that takes the origin to (a, b): z -> (z + c) / (1 + conj(c) z) in the disk.
function slide(u, v, a, b) {
  if (!data.hyperbolic) return [u + a, v + b];
  const real = 1 + a * u + b * v, imaginary = a * v - b * u;
  const norm = real * real + imaginary * imaginary;
  return [((u + a) * real + (v + b) * imaginary) / norm, ((v + b) * real - (u + a) * imaginary) / norm];
}

function translate(a, b) {
  for (let row = 0; row < count; row++) {
    const moved = slide(x[row], y[row], a, b);
    x[row] = moved[0];
    y[row] = moved[1];
  }
  redraw();
}

const reach = () => view.size * view.zoom;
const toScreen = (u, v) => [canvas.width / 2 + u * reach(), canvas.height / 2 - v * reach()];
const fromEvent = (event) => [
  (event.offsetX * devicePixelRatio - canvas.width / 2) / reach(),
  (canvas.height / 2 - event.offsetY * devicePixelRatio) / reach(),
];

function redraw() {
  if (view.waiting) return;
  view.waiting = true;
  requestAnimationFrame(() => {
    view.waiting = false;
    paint();
  });
}

// Writing pixels is many times faster than asking the canvas for 100,000 circles.
function paintPoints() {
  const { width, height } = canvas, pixels = new Uint32Array(image.data.buffer).fill(0);
  const base = Math.min(5, Math.max(0.6, (70 * Math.sqrt(view.zoom)) / Math.sqrt(count)));
  const radius = base * devicePixelRatio, span = Math.floor(radius), spot = [], scale = reach();
  for (let i = -span; i <= span; i++)
    for (let j = -span; j <= span; j++) if (i * i + j * j <= radius * radius + 1) spot.push(i * width + j);
  if (!span) spot.push(1, width, width + 1);
  for (let row = 0; row < count; row++) {
    const left = Math.round(width / 2 + x[row] * scale), top = Math.round(height / 2 - y[row] * scale);
    if (left <= span || top <= span || left >= width - span - 1 || top >= height - span - 1) continue;
    const at = top * width + left, faded = view.only >= 0 && codes[row] !== view.only;
    if (faded && pixels[at]) continue;
    for (const offset of spot) pixels[at + offset] = faded ? 0xffe8e8e8 : inks[codes[row]];
  }
  context.putImageData(image, 0, 0);
}

function traceEdge(a, b) {
  const [u, v] = slide(x[b], y[b], -x[a], -y[a]);
  const pieces = data.hyperbolic ? Math.min(24, Math.ceil(40 * Math.hypot(x[a] - x[b], y[a] - y[b]))) : 1;
  const length = Math.min(Math.hypot(u, v), 1 - 1e-15);
  context.moveTo(...toScreen(x[a], y[a]));
  for (let piece = 1; piece < pieces; piece++) {
    const share = Math.tanh((Math.atanh(length) * piece) / pieces) / length;
    context.lineTo(...toScreen(...slide(u * share, v * share, x[a], y[a])));
  }
  context.lineTo(...toScreen(x[b], y[b]));
}

function stroke(colour, width, trace) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width * devicePixelRatio });
  context.beginPath();
  trace();
  context.stroke();
}

function paintNames(rows) {
  const taken = [], line = 15 * devicePixelRatio;
  Object.assign(context, { font: `${12 * devicePixelRatio}px system-ui`, textAlign: "center", lineJoin: "round" });
  Object.assign(context, { fillStyle: "#111", strokeStyle: "#fff", lineWidth: 3 * devicePixelRatio });
  for (const row of rows) {
    const name = names[row].slice(0, 40), [left, top] = toScreen(x[row], y[row]);
    const half = context.measureText(name).width / 2 + 3;
    if (taken.some(([l, t, h]) => Math.abs(l - left) < h + half && Math.abs(t - top) < line)) continue;
    taken.push([left, top, half]);
    context.strokeText(name, left, top - line / 2);
    context.fillText(name, left, top - line / 2);
  }
}

function paint() {
  paintPoints();
  context.globalCompositeOperation = "destination-over";
  if (edges.length <= 4000)
    stroke("#ddd", 0.7, () => edges.forEach((end, at) => at % 2 && traceEdge(edges[at - 1], end)));
  if (data.hyperbolic) stroke("#888", 1, () => context.arc(...toScreen(0, 0), reach(), 0, 7));
  context.globalCompositeOperation = "source-over";
  const { chosen, neighbours } = view;
  if (chosen < 0) return paintNames(hubs.slice(0, 20));
  stroke("#333a", 1, () => neighbours.slice(0, 1000).forEach((other) => traceEdge(chosen, other)));
  stroke("#000", 2, () => context.arc(...toScreen(x[chosen], y[chosen]), 7 * devicePixelRatio, 0, 7));
  paintNames([chosen, ...neighbours.slice(0, 60)]);
}

const describe = (row) => names[row] + (data.labels?.[row] ? `\n${data.labels[row]}` : "");

function choose(row) {
  view.chosen = row;
  view.neighbours = [];
  for (let at = 0; at < edges.length; at++) if (edges[at] === row) view.neighbours.push(edges[at ^ 1]);
  view.neighbours.sort((a, b) => degree[b] - degree[a]);
  const links = edges.length ? `\n${view.neighbours.length} edges` : "";
  element("chosen").textContent = row < 0 ? "" : (describe(row) + links).replaceAll("\n", " · ");
  const glide = ++view.glide;
  const step = (left) => {
    if (glide !== view.glide) return;
    const length = Math.hypot(x[row], y[row]);
    const share = data.hyperbolic && length ? Math.tanh(Math.atanh(length) / left) / length : 1 / left;
    translate(-x[row] * share, -y[row] * share);
    if (left > 1) requestAnimationFrame(() => step(left - 1));
  };
  if (row >= 0) step(15);
  redraw();
}

function pointAt(event) {
  const [u, v] = fromEvent(event);
  let best = -1, least = ((10 * devicePixelRatio) / reach()) ** 2;
  for (let row = 0; row < count; row++) {
    const gap = (x[row] - u) ** 2 + (y[row] - v) ** 2;
    if (gap < least) [best, least] = [row, gap];
  }
  return best;
}

// The hyperbolic translation that carries the point under the pointer along with it.
function drag(from, to) {
  if (!data.hyperbolic) return translate(to[0] - from[0], to[1] - from[1]);
  const [p, q] = [from, to].map(([u, v]) => u * u + v * v);
  if (Math.max(p, q) > 0.98) return;
  translate(...[0, 1].map((axis) => ((1 - p) * to[axis] - (1 - q) * from[axis]) / (1 - p * q)));
}

let held = null;
canvas.onpointerdown = (event) => {
  held = { at: fromEvent(event), left: event.offsetX, top: event.offsetY, moved: false };
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  const tip = element("tip"), row = held ? -1 : pointAt(event);
  tip.hidden = row < 0;
  if (row >= 0) {
    tip.textContent = describe(row);
    const left = Math.min(event.offsetX + 14, canvas.clientWidth - tip.offsetWidth);
    Object.assign(tip.style, { left: `${left}px`, top: `${event.offsetY + 14}px` });
  }
  if (held && (held.moved ||= Math.hypot(event.offsetX - held.left, event.offsetY - held.top) > 3)) {
    view.glide++;
    drag(held.at, (held.at = fromEvent(event)));
  }
};
canvas.onpointerup = (event) => {
  if (held && !held.moved) choose(pointAt(event));
  held = null;
  element("tip").hidden = true;
};
canvas.onwheel = (event) => {
  event.preventDefault();
  const before = fromEvent(event);
  view.zoom = Math.min(Math.max(view.zoom * Math.exp(-event.deltaY / 400), data.hyperbolic ? 1 : 0.5), 1e4);
  if (!data.hyperbolic) drag(before, fromEvent(event));
  redraw();
};

function button(parent, text, onclick) {
  return parent.appendChild(Object.assign(document.createElement("button"), { textContent: text, onclick }));
}

const folded = names.map((name) => name.toLowerCase());
element("search").oninput = ({ target: { value } }) => {
  const wanted = value.toLowerCase(), found = [];
  if (wanted) folded.forEach((name, row) => name.includes(wanted) && found.push(row));
  const rank = (row) => (names[row] === value ? -1 : folded[row].indexOf(wanted) * 1000 + folded[row].length);
  element("matches").textContent = wanted && !found.length ? "No match" : "";
  for (const row of found.sort((a, b) => rank(a) - rank(b)).slice(0, 8))
    button(element("matches"), names[row], () => choose(row));
};
element("search").onkeydown = (event) => event.key === "Enter" && element("matches").firstElementChild?.click();
element("reset").onclick = reset;
element("note").textContent = data.note;

const shades = data.limits && [0, 64, 127, 191, 254].map((code) => [
  code, (data.limits[0] + ((data.limits[1] - data.limits[0]) * code) / 254).toPrecision(3),
]);
for (const [code, name] of shades ?? Object.entries(data.key)) {
  const entry = button(element("key"), name, () => {
    if (shades) return;
    view.only = view.only === +code ? -1 : +code;
    for (const other of element("key").children) other.classList.toggle("chosen", other === entry && view.only >= 0);
    redraw();
  });
  entry.prepend(document.createElement("i"));
  entry.firstChild.style.background = data.palette[code];
}

new ResizeObserver(() => {
  canvas.width = Math.max(1, canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.max(1, canvas.clientHeight * devicePixelRatio);
  view.size = 0.47 * Math.min(canvas.width, canvas.height);
  image = context.createImageData(canvas.width, canvas.height);
  paint();
}).observe(canvas);
image = context.createImageData(canvas.width, canvas.height);
reset();
