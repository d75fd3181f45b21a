// The colour of each point by one column.

import { count, palette, shades } from "explorer/data.js";
import { formatNumber } from "explorer/dom.js";

export const GREY = "#b8b8b8";
const GOLDEN_ANGLE = 137.508;

/** Point `row` has `colours[codes[row]]`. The last colour is for points without a value. */
export class Colouring {
  constructor(column) {
    this.column = column;
    if (!column) {
      this.colours = [palette[0], GREY];
      this.codes = new Int32Array(count);
    } else if (column.values) {
      this.colours = [...shades, GREY];
      this.codes = Int32Array.from(column.values, (value) => this.#shade(value));
    } else {
      this.colours = [...column.ranks.map(classColour), GREY];
      this.codes = column.codes.map((code) => (code < 0 ? column.classes.length : code));
    }
    this.counts = new Uint32Array(this.colours.length);
    for (const code of this.codes) this.counts[code]++;
  }

  colourOf(row) {
    return this.colours[this.codes[row]];
  }

  /** Of a column of classes, each with its code, name, colour and count. */
  get classes() {
    const names = [...this.column.classes, "no value"];
    const entries = names.map((name, code) => ({
      code,
      name,
      colour: this.colours[code],
      count: this.counts[code],
    }));
    const used = entries.filter((entry) => entry.count);
    return used.length > palette.length ? used.sort((a, b) => b.count - a.count) : used;
  }

  /** Of a column of amounts, the texts at the two ends and the middle of its bar. */
  get ticks() {
    const [low, high] = this.column.limits;
    return [
      low,
      this.column.isLogarithmic ? Math.round(Math.sqrt(low * high)) : (low + high) / 2,
      high,
    ].map(formatNumber);
  }

  #shade(value) {
    if (Number.isNaN(value)) return shades.length;
    const stretch = this.column.isLogarithmic ? Math.log : Number;
    const [low, high] = this.column.limits.map(stretch);
    const share = (stretch(value) - low) / (high - low || 1);
    return Math.round(Math.min(Math.max(share, 0), 1) * (shades.length - 1));
  }
}

/** The largest classes have the picture's colours, and any number more get hues far apart. */
function classColour(rank) {
  if (rank < palette.length) return palette[rank];
  const [hue, lightness] = [(rank * GOLDEN_ANGLE) % 360, [0.42, 0.56, 0.68][rank % 3]];
  const channel = (offset) => {
    const sector = (offset + hue / 30) % 12;
    const swing = 0.6 * Math.min(lightness, 1 - lightness);
    const value = lightness - swing * Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
    return Math.round(255 * value)
      .toString(16)
      .padStart(2, "0");
  };
  return `#${channel(0)}${channel(8)}${channel(4)}`;
}

/** What a column says of a point, or "". */
export function valueText(column, row) {
  if (column.texts) return column.texts[row];
  if (!column.values) return column.classes[column.codes[row]] ?? "";
  return Number.isNaN(column.values[row]) ? "" : formatNumber(column.values[row]);
}
