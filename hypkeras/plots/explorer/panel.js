// What is known of the chosen point, with lists that lead on to others.

import { valueText } from "explorer/colouring.js";
import * as data from "explorer/data.js";
import { byId, formatCount, longList, make, swatch } from "explorer/dom.js";

export function pointList(state, rows) {
  return longList(rows, (row) => {
    const dot = swatch(state.colouring.colourOf(row));
    return make("button", { onclick: () => state.visit(row) }, dot, data.nameOf(row));
  });
}

export function showChoices(state) {
  const panel = byId("chosen");
  state.on("choice colours", () => {
    const hadFocus = panel.contains(document.activeElement);
    panel.hidden = state.chosen < 0;
    if (panel.hidden) return;
    const heading = make("h2", { tabIndex: -1 }, data.nameOf(state.chosen));
    panel.replaceChildren(heading, facts(state.chosen), ...lists(state));
    if (hadFocus) heading.focus(); // the button that had it is gone
  });
}

function facts(row) {
  const entries = data.columns.flatMap((column) => {
    const text = valueText(column, row);
    return text ? [make("dt", {}, column.title), make("dd", {}, text)] : [];
  });
  return make("dl", {}, ...entries);
}

function lists(state) {
  const row = state.chosen;
  const groups = data.isHierarchy
    ? [
        ["Path to the root", state.path],
        ["Other parents", data.parentsOf(row).slice(1)],
        ["Children", data.childrenOf(row)],
      ]
    : [
        ["Neighbours", state.linked],
        [data.nearestTitle, data.nearestTo(row)],
      ];
  return groups
    .filter(([, rows]) => rows.length)
    .map(([title, rows]) => {
      const heading = make("h3", {}, `${title} (${formatCount(rows.length)})`);
      return make("div", { role: "group", ariaLabel: title }, heading, pointList(state, rows));
    });
}
