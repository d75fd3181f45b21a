// Drawing the points: as circles where they are few, and else straight into the pixels.

import { count, isCurved, sizes } from "explorer/data.js";

const MOST_CIRCLES = 5000;
const FADED = "#e4e6e9";
const LARGEST_RADIUS = 7;

/** In CSS pixels. Points grow as the user zooms, though more slowly than the gaps between them. */
export function pointRadius(view) {
  const fitting = (0.24 * view.scale) / view.zoom / Math.sqrt(count);
  return Math.min(Math.min(Math.max(fitting, 0.6), 4.5) * view.zoom ** 0.4, LARGEST_RADIUS);
}

export class PointPainter {
  #layer = new OffscreenCanvas(1, 1);
  #image = new ImageData(1, 1);

  /** `shown` are the rows on the screen. They are drawn from the last, so that hubs lie on top. */
  paint(context, state, shown) {
    if (shown.length > MOST_CIRCLES) this.#paintPixels(context, state, shown);
    else paintCircles(context, state, shown);
  }

  #paintPixels(context, state, shown) {
    const { width, height } = context.canvas;
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      this.#layer = new OffscreenCanvas(width, height);
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    const { view, selection, colouring } = state;
    const density = width / view.width;
    const radius = pointRadius(view) * density;
    const [spot, margin] = [spotOffsets(radius, width), Math.ceil(radius) + 1];
    const [inks, faded] = [Uint32Array.from(colouring.colours, toInk), toInk(FADED)];
    for (let at = shown.length - 1; at >= 0; at--) {
      const row = shown[at];
      const left = (view.left[row] * density) | 0;
      const top = (view.top[row] * density) | 0;
      if (left < margin || top < margin || left >= width - margin || top >= height - margin)
        continue;
      const place = top * width + left;
      if (selection && !selection[row]) {
        for (let one = 0; one < spot.length; one++) pixels[place + spot[one]] ||= faded;
      } else {
        const ink = inks[colouring.codes[row]];
        for (let one = 0; one < spot.length; one++) pixels[place + spot[one]] = ink;
      }
    }
    this.#layer.getContext("2d").putImageData(this.#image, 0, 0);
    context.drawImage(this.#layer, 0, 0, view.width, view.height);
  }
}

function paintCircles(context, state, shown) {
  const { view } = state;
  const base = pointRadius(view);
  const rows = [...shown].reverse();
  const [faded, coloured] = [false, true].map((kind) =>
    rows.filter((row) => state.takesPart(row) === kind),
  );
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 0.7 });
  for (const row of [...faded, ...coloured]) {
    // In the disk, things look smaller towards the rim.
    const room = isCurved ? Math.min(1, view.zoom * (1 - view.u[row] ** 2 - view.v[row] ** 2)) : 1;
    const radius = Math.min(base * sizes[row] * (0.75 + 0.35 * room), 1.5 * LARGEST_RADIUS);
    context.fillStyle = state.takesPart(row) ? state.colouring.colourOf(row) : FADED;
    context.beginPath();
    context.arc(view.left[row], view.top[row], radius, 0, 2 * Math.PI);
    context.fill();
    if (radius > 2.5) context.stroke();
  }
}

function spotOffsets(radius, width) {
  if (radius < 1) return Int32Array.of(0, 1, width, width + 1);
  const offsets = [];
  const span = Math.floor(radius);
  for (let down = -span; down <= span; down++) {
    for (let right = -span; right <= span; right++) {
      if (down ** 2 + right ** 2 <= radius ** 2 + 0.5) offsets.push(down * width + right);
    }
  }
  return Int32Array.from(offsets);
}

/** From "#rrggbb" to the little-endian RGBA of a pixel. */
const toInk = (hex) => Number(`0xff${hex.slice(5, 7)}${hex.slice(3, 5)}${hex.slice(1, 3)}`);
