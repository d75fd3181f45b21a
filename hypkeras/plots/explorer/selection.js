// Taking the selected points' ids away.

import { ids } from "explorer/data.js";
import { byId, download, formatCount } from "explorer/dom.js";

/** A leading apostrophe stops a spreadsheet from running text as a formula. */
const asText = (id) => (/^\s*[=+\-@]|^[\t\r]/.test(id) && !/^-\d+$/.test(id) ? `'${id}` : id);
const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

export function offerSelection(state) {
  const selectedIds = () => ids.filter((_, row) => state.takesPart(row)).map(asText);
  const say = (what) => {
    const size = state.selection.reduce((sum, one) => sum + one, 0);
    byId("selected").textContent = `${formatCount(size)} ${what}`;
  };

  state.on("selection", () => {
    byId("selection").hidden = !state.selection;
    if (state.selection) say("selected");
  });
  byId("copy").addEventListener("click", () => {
    // A tab or a line break within an id would begin a new cell.
    const lines = selectedIds().map((id) => (/^"|[\t\r\n]/.test(id) ? quoted(id) : id));
    if (copy(lines.join("\n"))) say("copied");
  });
  byId("download").addEventListener("click", () => {
    const lines = ["\ufeffid", ...selectedIds().map(quoted), ""];
    download(new Blob([lines.join("\n")], { type: "text/csv" }), "selection.csv");
  });
  byId("clear").addEventListener("click", () => state.select(null));
}

/** `navigator.clipboard` is barred in a notebook's frame and over plain HTTP. */
function copy(text) {
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, { once: true });
  return document.execCommand("copy");
}
