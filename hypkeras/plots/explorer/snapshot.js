// Saving the view as a picture, with its title and its legend.

import { shades } from "explorer/data.js";
import { byId, download, formatCount, make } from "explorer/dom.js";
import { shortened } from "explorer/names.js";

const LEGEND_WIDTH = 300;
const LINE = 19;
const MARGIN = 16;

export function offerSnapshot(canvas, state) {
  byId("snapshot").addEventListener("click", () => {
    const { width, height } = state.view;
    const density = canvas.width / width;
    const picture = make("canvas", {
      width: (width + LEGEND_WIDTH) * density,
      height: canvas.height,
    });
    const context = picture.getContext("2d");
    context.scale(density, density);
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width + LEGEND_WIDTH, height);
    context.drawImage(canvas, 0, 0, width, height);
    context.translate(width + MARGIN, 2 * MARGIN);
    paintLegend(context, state, Math.floor((height - 3 * MARGIN) / LINE));
    picture.toBlob((blob) => download(blob, "embedding.png"));
  });
}

function paintLegend(context, state, lines) {
  const { colouring, pickedClasses } = state;
  const write = (text, left, line, weight = "") => {
    Object.assign(context, { fillStyle: "#14181d", font: `${weight} 13px system-ui, sans-serif` });
    context.fillText(text, left, line * LINE, LEGEND_WIDTH - 2 * MARGIN - left);
  };
  write(shortened(document.title), 0, 0, "bold");
  if (!colouring.column) return;
  write(shortened(colouring.column.title), 0, 2, "bold");
  if (colouring.column.values) {
    shades.forEach((shade, at) => {
      context.fillStyle = shade;
      context.fillRect((200 * at) / shades.length, 2.5 * LINE, 200 / shades.length + 1, 12);
    });
    for (const [at, tick] of colouring.ticks.entries()) write(tick, 92 * at, 4);
    return;
  }
  const classes = colouring.classes.filter(
    ({ code }) => !pickedClasses.size || pickedClasses.has(code),
  );
  const shown = classes.slice(0, lines - 4);
  shown.forEach(({ name, colour, count }, at) => {
    context.fillStyle = colour;
    context.fillRect(0, (3 + at) * LINE - 10, 11, 11);
    write(`${shortened(name)} (${formatCount(count)})`, 17, 3 + at);
  });
  const rest = classes.length - shown.length;
  if (rest) write(`and ${formatCount(rest)} more`, 17, 3 + shown.length);
}
