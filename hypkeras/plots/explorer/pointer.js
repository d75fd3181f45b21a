// The mouse and fingers on the map: drag, pinch, scroll, click and lasso.

import { count } from "explorer/data.js";
import { byId } from "explorer/dom.js";

const DOUBLE_CLICK_MILLISECONDS = 450;
const SCROLL_PER_E = 400; // pixels of scrolling that zoom by a factor of e
const PIXELS_PER_LINE = 30;

export const placeOf = (event) => [event.offsetX, event.offsetY];
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
/** How far off a press may be, and how far it may wander and still be a click. */
export const slackOf = (event) => (event.pointerType === "touch" ? 16 : 8);

export function listenToPointer(canvas, state, painter) {
  const lassoButton = byId("lasso");
  const held = new Map();
  let press = null;
  let lastClick = { place: [0, 0], time: -Infinity };

  function down(event) {
    if (event.button !== 0 || event.ctrlKey) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
    press = held.size === 1 ? placeOf(event) : null;
    const wantsLasso = event.shiftKey || lassoButton.ariaPressed === "true";
    state.lasso = press && wantsLasso ? [press] : null;
  }

  function move(event) {
    const [from, to] = [held.get(event.pointerId), placeOf(event)];
    if (!from || (press && gap(press, to) < slackOf(event) / 2)) return;
    press = null;
    held.set(event.pointerId, to);
    const [other] = [...held.values()].filter((place) => place !== to);
    state.move((view) => {
      if (other) pinch(view, from, to, other);
      else if (state.lasso) state.lasso.push(to);
      else view.drag(from, to);
    });
  }

  function up(event) {
    if (!held.delete(event.pointerId)) return;
    const { lasso } = state;
    state.lasso = null;
    if (event.type === "pointercancel") painter.request();
    else if (press) click(event);
    else if (lasso) {
      lassoButton.ariaPressed = "false";
      state.select(enclosed(state, painter.shown, lasso));
    }
    press = null;
  }

  function click(event) {
    const place = placeOf(event);
    const isQuick = event.timeStamp - lastClick.time < DOUBLE_CLICK_MILLISECONDS;
    // The first click of two has set the view moving, so the second would hit something else.
    if (isQuick && gap(place, lastClick.place) < slackOf(event)) return;
    lastClick = { place, time: event.timeStamp };
    const row = painter.rowAt(place, slackOf(event));
    if (row >= 0) state.visit(row);
    else state.choose(-1);
  }

  function wheel(event) {
    event.preventDefault();
    // A pinch on a touchpad comes as small scrolls with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1) * (event.ctrlKey ? 4 : 1);
    state.move((view) => view.zoomAt(placeOf(event), Math.exp(-pixels / SCROLL_PER_E)));
  }

  canvas.addEventListener("pointerdown", down);
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", up);
  canvas.addEventListener("pointercancel", up);
  canvas.addEventListener("wheel", wheel, { passive: false });
  lassoButton.addEventListener("click", () => {
    lassoButton.ariaPressed = String(lassoButton.ariaPressed !== "true");
  });
}

function pinch(view, from, to, other) {
  const [before, after] = [middle(from, other), middle(to, other)];
  view.zoomAt(before, Math.max(gap(to, other), 1) / Math.max(gap(from, other), 1));
  if (!view.slides) view.drag(before, after);
}

/** The selection of the points within an outline, or null if there are none. */
function enclosed(state, shown, outline) {
  const { left, top } = state.view;
  const selection = new Uint8Array(count);
  // A point is inside if a ray from it to the right crosses the outline an odd number of times.
  outline.forEach(([ax, ay], at) => {
    const [bx, by] = outline.at(at - 1);
    for (let one = 0; one < shown.length; one++) {
      const row = shown[one];
      const spans = ay > top[row] !== by > top[row];
      if (spans && left[row] < ax + ((top[row] - ay) * (bx - ax)) / (by - ay)) selection[row] ^= 1;
    }
  });
  return selection.includes(1) ? selection : null;
}
