// The name of the point under the mouse, kept current as the picture moves.

import { valueText } from "explorer/colouring.js";
import { nameOf } from "explorer/data.js";
import { byId } from "explorer/dom.js";
import { placeOf, slackOf } from "explorer/pointer.js";

const OFFSET = 14;

export function showTooltips(canvas, state, painter) {
  const tip = byId("tip");
  let mouse = null;

  function update() {
    const row = mouse ? painter.rowAt(mouse.place, mouse.slack) : -1;
    tip.hidden = row < 0;
    canvas.style.cursor = row < 0 ? "" : "pointer";
    if (row < 0) return;
    const { column } = state.colouring;
    const value = column && valueText(column, row);
    tip.textContent = value ? `${nameOf(row)}\n${column.title}: ${value}` : nameOf(row);
    tip.style.left = `${beside(mouse.place[0], tip.offsetWidth, canvas.clientWidth)}px`;
    tip.style.top = `${beside(mouse.place[1], tip.offsetHeight, canvas.clientHeight)}px`;
  }

  function follow(event) {
    const isHovering =
      event.type !== "pointerleave" && event.pointerType !== "touch" && !event.buttons;
    mouse = isHovering ? { place: placeOf(event), slack: slackOf(event) } : null;
    update();
  }

  for (const name of ["pointermove", "pointerdown", "pointerleave"])
    canvas.addEventListener(name, follow);
  state.on("painted", update);
}

/** Where the tip begins along one axis: after the mouse if it fits there, and else before it. */
const beside = (at, size, room) =>
  at + OFFSET + size <= room ? at + OFFSET : Math.max(at - OFFSET - size, 0);
