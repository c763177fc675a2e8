// The outlines and the tooltip that lie over the treemap.

import { getElement, formatCount, createElement, fill, createSwatch } from "web/modules/dom.js";
import { enlargeBox, isMethod } from "web/modules/layout.js";
import { countGaps } from "web/modules/lens.js";

/** @typedef {import("web/modules/lens.js").Lens} Lens */

/**
 * @param {string} id
 * @param {Tile | undefined} tile
 */
export function showOutline(id, tile) {
  const outline = getElement(id);
  outline.hidden = !tile;
  if (!tile) return;
  const { x0, y0, x1, y1 } = enlargeBox(tile);
  Object.assign(outline.style, {
    left: `${x0}px`,
    top: `${y0}px`,
    width: `${x1 - x0 - 1}px`,
    height: `${y1 - y0 - 1}px`,
  });
}

/**
 * @param {Tile} tile
 * @param {Lens} lens
 */
function describe(tile, lens) {
  const { data } = tile;
  if (isMethod(data)) {
    const shade = lens.shade(data);
    const meaning = lens.state.view === "code" ? "" : `${lens.meanings[shade]} · `;
    return [
      createElement("strong", data.name),
      createElement("p.muted", `${data.file.path}:${data.line}`),
      createElement("p", createSwatch(shade), meaning, formatCount(data.lines, "line")),
    ];
  }
  /** @type {Method[]} */
  const methods = [];
  tile.eachBefore((inner) => isMethod(inner.data) && methods.push(inner.data));
  const { changed, gaps } = countGaps(methods, lens);
  return [
    createElement("strong", data.path),
    createElement("p", `${formatCount(methods.length, "method")}, ${changed} changed, ${formatCount(gaps, "gap")}`),
  ];
}

/**
 * Puts the tooltip beside a point, on the side that has room.
 * @param {number} x
 * @param {number} y
 */
export function moveTooltip(x, y) {
  const [map, tooltip] = [getElement("map"), getElement("tooltip")];
  const beside = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
    `${at + 14 + size <= room ? at + 14 : Math.max(0, at - 14 - size)}px`;
  tooltip.style.left = beside(x, tooltip.offsetWidth, map.clientWidth);
  tooltip.style.top = beside(y, tooltip.offsetHeight, map.clientHeight);
}

/**
 * @param {Tile | undefined} tile
 * @param {Lens} lens
 */
export function showCursor(tile, lens) {
  showOutline("cursor", tile);
  getElement("tooltip").hidden = !tile;
  if (!tile) return;
  fill(getElement("tooltip"), describe(tile, lens));
  moveTooltip((tile.x0 + tile.x1) / 2, (tile.y0 + tile.y1) / 2);
}
