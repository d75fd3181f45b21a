// The Poincaré disk, on points [x, y].

export const length = ([x, y]) => Math.hypot(x, y);
export const scaled = ([x, y], factor) => [x * factor, y * factor];

/** The point after the translation that takes the origin to the offset. */
export function slide([x, y], [a, b]) {
  const [real, imaginary] = [1 + a * x + b * y, a * y - b * x];
  const norm = real * real + imaginary * imaginary;
  return [
    ((x + a) * real + (y + b) * imaginary) / norm,
    ((y + b) * real - (x + a) * imaginary) / norm,
  ];
}

/** The offset of the translation that takes one point to another. */
export function offsetBetween(from, to) {
  const [p, q] = [length(from) ** 2, length(to) ** 2];
  return [0, 1].map((axis) => ((1 - p) * to[axis] - (1 - q) * from[axis]) / (1 - p * q));
}

export const distance = (a, b) =>
  2 * Math.atanh(Math.min(length(slide(b, scaled(a, -1))), 1 - 1e-16));

/** The point that lies a share of the way along the geodesic. */
export function along(from, to, share) {
  const seen = slide(to, scaled(from, -1));
  if (!length(seen)) return from;
  return slide(scaled(seen, Math.tanh((share * distance(from, to)) / 2) / length(seen)), from);
}

/** The point, or if it lies beyond the radius, the one at that radius in its direction. */
export const within = (point, radius) => scaled(point, Math.min(1, radius / length(point) || 0));
