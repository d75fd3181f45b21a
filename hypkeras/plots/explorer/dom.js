// Building elements. Text from the data only ever goes into textContent, so it stays text.

const PAGE_SIZE = 200;

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function formatNumber(value) {
  const digits =
    Number.isInteger(value) || Math.abs(value) >= 1000
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: 4 };
  // Without grouping, a year reads as one.
  return value.toLocaleString("en", { ...digits, useGrouping: Math.abs(value) >= 10000 });
}

export const formatCount = (count) => count.toLocaleString("en");

/** A list of all the items, which adds the buttons of more as its end comes into view. */
export function longList(items, makeButton) {
  const list = make("ul");
  function extend() {
    const next = items.slice(list.children.length, list.children.length + PAGE_SIZE);
    list.append(...Array.from(next, (item) => make("li", {}, makeButton(item))));
  }
  list.addEventListener("scroll", () => {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) extend();
  });
  extend();
  return list;
}

export function swatch(colour) {
  const dot = make("i");
  dot.style.background = colour;
  return dot;
}

export function download(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
