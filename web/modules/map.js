// The treemap, and how the pointer and the keys move through it.

import { getElement } from "web/modules/dom.js";
import { enlargeBox, containsPoint, isMethod, Layout } from "web/modules/layout.js";
import { showBreadcrumb, showLegend } from "web/modules/map_bar.js";
import { moveTooltip, showCursor, showOutline } from "web/modules/map_cursor.js";
import { getAddress, findGroup, getOpenMethod, getParentPath } from "web/modules/model.js";
import { paint } from "web/modules/painter.js";
import { update } from "web/modules/state.js";

/** @typedef {import("web/modules/lens.js").Lens} Lens */

/** @type {Record<string, number>} */
const arrowSteps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export class TreemapView {
  /** @type {Layout | undefined} */
  layout;
  layoutKey = "";
  paintKey = "";
  /** @type {Tile[]} */
  enlargedTiles = [];
  /** @type {Tile | undefined} */
  cursor;

  /** @param {Lens} lens */
  constructor(lens) {
    this.lens = lens;
    const map = getElement("map");
    map.addEventListener("pointermove", (event) => this.follow(event));
    map.addEventListener("pointerleave", () => this.point(undefined));
    map.addEventListener("blur", () => this.point(undefined));
    map.addEventListener("click", (event) => {
      this.follow(event);
      this.enter();
    });
    map.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => getElement("map-view").hidden || this.show(this.lens)).observe(map);
  }

  /**
   * Lays out and paints only what differs from the last time.
   * @param {Lens} lens
   */
  show(lens) {
    this.lens = lens;
    const { state } = lens;
    const top = findGroup(state.zoom);
    const layoutKey = JSON.stringify([top.path, lens.selectionKey]);
    const map = getElement("map");
    /** @type {[number, number]} */
    const size = [map.clientWidth, map.clientHeight];
    if (!this.layout || layoutKey !== this.layoutKey || String(size) !== String(this.layout.size)) {
      this.layout = new Layout(top, (method) => lens.shows(method), size);
      [this.layoutKey, this.paintKey] = [layoutKey, ""];
    }
    showBreadcrumb(top.path, this.layout.path);
    const paintKey = JSON.stringify([
      state.view,
      state.ticket,
      state.author,
      state.stage,
      document.documentElement.dataset.theme,
    ]);
    if (paintKey !== this.paintKey) {
      this.paintKey = paintKey;
      this.enlargedTiles = paint(/** @type {HTMLCanvasElement} */ (getElement("canvas")), this.layout, (method) =>
        lens.shade(method),
      );
      showLegend(this.layout.methods, lens);
      getElement("nothing").hidden = this.layout.methods.length > 0;
      this.point(undefined);
    }
    const opened = getOpenMethod(state);
    showOutline("opened", opened && this.layout.leaves[this.layout.methods.indexOf(opened)]);
  }

  /** @param {Tile | undefined} tile */
  point(tile) {
    if (tile !== this.cursor) showCursor(tile, this.lens);
    this.cursor = tile;
  }

  /** @param {MouseEvent} event */
  follow(event) {
    const { left, top } = getElement("map").getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    this.point(this.enlargedTiles.find((tile) => containsPoint(enlargeBox(tile), x, y)) ?? this.layout?.tileAt(x, y));
    moveTooltip(x, y);
  }

  /** Opens the method at the cursor, or zooms into the directory or file. */
  enter() {
    const data = this.cursor?.data;
    if (data) update(isMethod(data) ? getAddress(data) : { zoom: data.path });
  }

  /** Zooms out to the nearest directory that shows more, and puts the cursor on where it came from. */
  leave() {
    const from = findGroup(this.lens.state.zoom).path;
    let zoom = getParentPath(from);
    while (zoom && findGroup(zoom).groups.length === 1) zoom = getParentPath(zoom);
    if (!from) return;
    update({ zoom });
    this.point(
      this.layout?.root.children?.find(({ data }) => !isMethod(data) && `${from}/`.startsWith(`${data.path}/`)),
    );
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in arrowSteps) {
      const tiles = this.layout?.root.children ?? [];
      const at = this.cursor ? tiles.indexOf(this.cursor) : -1;
      this.point(tiles.at(at < 0 ? 0 : (at + arrowSteps[event.key]) % tiles.length));
    } else if (event.key === "Enter") {
      this.enter();
    } else if (event.key === "Backspace") {
      this.leave();
    } else {
      return;
    }
    event.preventDefault();
  }
}
