// The page: one state, and the parts that show it and change it.

import { keepInAddress } from "explorer/address.js";
import { note, summary } from "explorer/data.js";
import { byId } from "explorer/dom.js";
import { listenToKeys } from "explorer/keyboard.js";
import { showLegend } from "explorer/legend.js";
import { Painter } from "explorer/painter.js";
import { showChoices } from "explorer/panel.js";
import { listenToPointer } from "explorer/pointer.js";
import { listenToSearch } from "explorer/search.js";
import { offerSelection } from "explorer/selection.js";
import { offerSnapshot } from "explorer/snapshot.js";
import { State } from "explorer/state.js";
import { showTooltips } from "explorer/tooltip.js";

const canvas = byId("view");
export const state = new State();
export const painter = new Painter(canvas, state);

byId("summary").textContent = summary;
byId("note").textContent = note;
listenToPointer(canvas, state, painter);
listenToKeys(canvas, state, painter);
listenToSearch(state);
showTooltips(canvas, state, painter);
showChoices(state);
showLegend(state);
offerSelection(state);
offerSnapshot(canvas, state);
keepInAddress(state);
