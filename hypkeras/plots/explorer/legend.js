// The choice of a column to colour by, and the key to its colours.

import { GREY } from "explorer/colouring.js";
import { palette, shades } from "explorer/data.js";
import { byId, formatCount, longList, make, swatch } from "explorer/dom.js";
import { folded } from "explorer/search.js";

export function showLegend(state) {
  const [menu, filter, legend] = [byId("column"), byId("filter"), byId("legend")];
  byId("colours").hidden = !state.colourable.length;
  if (!state.colourable.length) return;
  menu.append(...state.colourable.map((column) => make("option", {}, column.title)));

  function draw() {
    const { colouring } = state;
    const { column } = colouring;
    menu.selectedIndex = state.colourable.indexOf(column);
    filter.hidden = !(column.classes?.length > palette.length);
    legend.replaceChildren(
      ...(column.classes ? classKey(state, filter.value) : amountKey(colouring)),
    );
    markPicked();
  }

  function markPicked() {
    for (const button of legend.querySelectorAll("button")) {
      button.ariaPressed = String(state.pickedClasses.has(Number(button.value)));
    }
  }

  menu.addEventListener("change", () => {
    filter.value = "";
    state.colourBy(state.colourable[menu.selectedIndex]);
  });
  filter.addEventListener("input", draw);
  state.on("colours", draw);
  state.on("selection", markPicked);
  draw();
}

function classKey(state, query) {
  const { classes, column } = state.colouring;
  const wanted = classes.filter(({ name }) => folded(name).includes(folded(query)));

  function toggle(code) {
    const codes = new Set(state.pickedClasses);
    if (!codes.delete(code)) codes.add(code);
    state.pickClasses(codes);
  }

  const list = longList(wanted, ({ code, name, colour, count }) => {
    const properties = {
      value: code,
      ariaPressed: String(state.pickedClasses.has(code)),
      onclick: () => toggle(code),
    };
    return make("button", properties, swatch(colour), name, make("small", {}, formatCount(count)));
  });
  return [make("h3", {}, `${column.title}: ${formatCount(classes.length)} classes`), list];
}

function amountKey(colouring) {
  const bar = make("div", { className: "bar" });
  bar.style.background = `linear-gradient(to right, ${shades})`;
  const ticks = make(
    "div",
    { className: "ticks" },
    ...colouring.ticks.map((tick) => make("span", {}, tick)),
  );
  const parts = [make("h3", {}, colouring.column.title), bar, ticks];
  const lacking = colouring.counts.at(-1);
  if (!lacking) return parts;
  const note = make("h3", {}, `${formatCount(lacking)} have no value`);
  note.style.borderLeft = `10px solid ${GREY}`;
  note.style.paddingLeft = "6px";
  return [...parts, note];
}
