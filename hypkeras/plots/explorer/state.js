// What the user has chosen, picked out and coloured by, and where they are looking.

import { Colouring } from "explorer/colouring.js";
import * as data from "explorer/data.js";
import { along } from "explorer/disk.js";
import { View } from "explorer/view.js";

const GLIDE_MILLISECONDS = 300;
// Seen from a leaf itself, its ancestors would crowd at the rim. From here, all of them show.
const LEAF_SHARE = 0.55;

/** It announces "view", "choice", "selection" and "colours" when those change. */
export class State extends EventTarget {
  view = new View();
  colourable = data.columns.filter((column) => column.codes || column.values);
  colouring = new Colouring(this.colourable[0]);
  /** The chosen point's row, or -1; its path to the root; and the others that it links to. */
  chosen = -1;
  path = [];
  linked = [];
  /** A 1 for each selected point, or null if all take part. */
  selection = null;
  pickedClasses = new Set();
  /** The places on the screen of a lasso that is being drawn. */
  lasso = null;
  #glide = 0;

  on(events, listener) {
    for (const name of events.split(" ")) this.addEventListener(name, listener);
  }

  announce(name) {
    this.dispatchEvent(new Event(name));
  }

  /** Change the view by hand, which ends any glide. */
  move(change) {
    cancelAnimationFrame(this.#glide);
    change(this.view);
    this.announce("view");
  }

  takesPart(row) {
    return !this.selection || this.selection[row] === 1;
  }

  choose(row) {
    this.chosen = row;
    this.path = row >= 0 && data.isHierarchy ? data.pathToRoot(row) : [];
    this.linked = row < 0 ? [] : data.neighboursOf(row).filter((one) => one !== this.path[0]);
    this.announce("choice");
  }

  /** Choose a point, and bring it into view. */
  visit(row) {
    this.choose(row);
    const { view } = this;
    const point = [data.x[row], data.y[row]];
    if (view.slides) {
      const isLeaf = this.path.length > 0 && !data.childrenOf(row).length;
      const [start, goal] = [view.focus, isLeaf ? along([0, 0], point, LEAF_SHARE) : point];
      this.#glideBy((share) => {
        view.focus = along(start, goal, share);
      });
    } else if (!view.shows(row)) {
      const [start, goal] = [view.centre, [view.u[row], view.v[row]]];
      this.#glideBy((share) =>
        view.set({ centre: start.map((from, axis) => from + share * (goal[axis] - from)) }),
      );
    }
  }

  #glideBy(step) {
    const began = performance.now();
    const isInstant = matchMedia("(prefers-reduced-motion)").matches;
    const frame = () => {
      const share = isInstant ? 1 : Math.min(1, (performance.now() - began) / GLIDE_MILLISECONDS);
      this.move(() => step(share * (2 - share)));
      if (share < 1) this.#glide = requestAnimationFrame(frame);
    };
    frame();
  }

  select(selection, pickedClasses = []) {
    this.selection = selection;
    this.pickedClasses = new Set(pickedClasses);
    this.announce("selection");
  }

  pickClasses(codes) {
    const picked = new Set(codes);
    const isPicked = (code) => picked.has(code);
    this.select(picked.size ? Uint8Array.from(this.colouring.codes, isPicked) : null, picked);
  }

  /** The selection stays, so that a group can be seen by another column. */
  colourBy(column) {
    this.colouring = new Colouring(column);
    this.pickedClasses = new Set();
    this.announce("colours");
  }

  reset() {
    this.choose(-1);
    this.select(null);
    this.move((view) => view.set({ focus: [0, 0], centre: [0, 0], zoom: 1 }));
  }
}
