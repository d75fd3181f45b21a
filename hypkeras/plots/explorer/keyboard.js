// Keys on the map, and the buttons that do the same.

import { byId } from "explorer/dom.js";

const STEP = 40; // pixels
const ZOOM_STEP = 1.5;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function listenToKeys(canvas, state, painter) {
  const zoomBy = (factor) => state.move((view) => view.zoomAt(view.middle, factor));

  function step([right, down]) {
    const [left, top] = state.view.middle;
    state.move((view) => view.drag([left, top], [left + STEP * right, top + STEP * down]));
  }

  function chooseMiddle() {
    const row = painter.nearestRow(state.view.middle, Infinity);
    if (row >= 0) state.visit(row);
  }

  function letGo() {
    if (state.chosen >= 0) state.choose(-1);
    else state.select(null);
  }

  const actions = {
    "+": () => zoomBy(ZOOM_STEP),
    "=": () => zoomBy(ZOOM_STEP),
    "-": () => zoomBy(1 / ZOOM_STEP),
    Enter: chooseMiddle,
    Escape: letGo,
    Home: () => state.reset(),
  };
  canvas.addEventListener("keydown", (event) => {
    const action = ARROWS[event.key] ? () => step(ARROWS[event.key]) : actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  for (const name of ["focus", "blur"]) canvas.addEventListener(name, () => painter.request());

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    byId("search").select();
  });
  byId("zoom-in").addEventListener("click", actions["+"]);
  byId("zoom-out").addEventListener("click", actions["-"]);
  byId("reset").addEventListener("click", actions.Home);
}
