// Finding points by any part of their names, however those are spelled.

import { count, ids, nameOf } from "explorer/data.js";
import { byId, formatCount, make } from "explorer/dom.js";
import { pointList } from "explorer/panel.js";

// Letters that Unicode does not split into a plain one and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** In lower case, without accents, and split at whatever is no letter or digit. */
function words(text) {
  const plain = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "");
  return plain.replace(/[øłđıßæœ]/g, (letter) => PLAIN[letter]).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export const folded = (text) => words(text).join("");

export function listenToSearch(state) {
  const [input, matches] = [byId("search"), byId("matches")];
  let names;

  /** Hubs first, but a whole name before any that only holds it. */
  function find(query) {
    names ??= Array.from({ length: count }, (_, row) => folded(nameOf(row)));
    const [parts, whole] = [words(query), folded(query)];
    const holds = parts.length
      ? (row) => parts.every((part) => names[row].includes(part))
      : (row) => ids[row].includes(query);
    const rows = [...names.keys()].filter(holds);
    const isWhole = (row) => ids[row] === query || names[row] === whole;
    return [...rows.filter(isWhole), ...rows.filter((row) => !isWhole(row))];
  }

  input.addEventListener("input", () => {
    const query = input.value.trim();
    matches.replaceChildren();
    if (!query) return;
    const rows = find(query);
    const title = rows.length === 1 ? "1 match" : `${formatCount(rows.length)} matches`;
    matches.append(
      make("h3", { role: "status" }, rows.length ? title : "No match"),
      pointList(state, rows),
    );
  });
  input.addEventListener("keydown", (event) => {
    const first = matches.querySelector("button");
    if (event.key === "Enter") first?.click();
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    first?.focus();
  });
  matches.addEventListener("keydown", (event) => {
    const item = event.target.closest("li");
    const next = {
      ArrowDown: item?.nextSibling?.firstChild,
      ArrowUp: item?.previousSibling?.firstChild ?? input,
    };
    if (!next[event.key]) return;
    event.preventDefault();
    next[event.key].focus();
  });
}
