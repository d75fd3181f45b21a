// Keeping the view in the address, so that it can be reloaded or sent.

import { ids } from "explorer/data.js";

const PAUSE_MILLISECONDS = 200; // browsers limit how often the address may change

export function keepInAddress(state) {
  if (location.protocol === "about:") return; // a notebook's frame has no address
  restore(state);
  addEventListener("hashchange", () => restore(state));
  let timer;
  state.on("view choice selection colours", () => {
    clearTimeout(timer);
    timer = setTimeout(
      () => history.replaceState(null, "", `#${describe(state)}`),
      PAUSE_MILLISECONDS,
    );
  });
}

function describe({ view, chosen, colouring, pickedClasses }) {
  const numbers = [...view.focus, ...view.centre, view.zoom];
  const fields = new URLSearchParams({
    view: numbers.map((one) => Number(one.toPrecision(12))).join(" "),
  });
  if (chosen >= 0) fields.set("point", ids[chosen]);
  if (colouring.column) fields.set("colour", colouring.column.title);
  if (pickedClasses.size) fields.set("classes", [...pickedClasses].join(" "));
  return fields;
}

function restore(state) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const numbers = (name) =>
    (fields.get(name)?.split(" ") ?? []).map(Number).filter(Number.isFinite);
  const column = state.colourable.find(({ title }) => title === fields.get("colour"));
  if (column) state.colourBy(column);
  state.pickClasses(numbers("classes").filter((code) => state.colouring.counts[code]));
  const row = ids.indexOf(fields.get("point"));
  const place = numbers("view");
  if (place.length === 5) {
    state.choose(row);
    state.move((view) =>
      view.set({ focus: place.slice(0, 2), centre: place.slice(2, 4), zoom: place[4] }),
    );
  } else if (row >= 0) state.visit(row);
}
