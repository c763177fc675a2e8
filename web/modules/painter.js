// Draws a layout on the canvas.

import { enlargeBox, headingHeight } from "web/modules/layout.js";
import { getColour, getContext, getFill } from "web/modules/palette.js";

/** @typedef {import("web/modules/layout.js").Layout} Layout */

/** @type {Shade[]} The most urgent last, so that it lies on top. */
const paintingOrder = ["plain", "tested", "accepted", "modified", "added"];
/** Enlarging more boxes than this would make the changes look like more of the code than they are. */
const mostEnlarged = 600;

/**
 * Fills whole pixels, and leaves a seam to the next box if there is room for one.
 * @param {CanvasRenderingContext2D} context
 * @param {Box[]} boxes
 */
function fillBoxes(context, boxes) {
  const ratio = devicePixelRatio;
  const snap = (/** @type {number} */ position) => Math.round(position * ratio) / ratio;
  for (const { x0, y0, x1, y1 } of boxes) {
    const seam = x1 - x0 >= 4 && y1 - y0 >= 4 ? 1 / ratio : 0;
    context.fillRect(snap(x0), snap(y0), snap(x1) - snap(x0) - seam, snap(y1) - snap(y0) - seam);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Box} box
 * @param {number} fewest Cut to fewer characters, it would say nothing and is left out.
 */
function writeLabel(context, text, { x0, y0, x1 }, fewest) {
  const room = x1 - x0 - 10;
  let shown = text;
  let length = text.length;
  for (let width; length >= fewest && (width = context.measureText(shown).width) > room;) {
    length = Math.min(length - 1, Math.ceil((length * room) / width));
    shown = `${text.slice(0, length)}…`;
  }
  if (shown === text ? context.measureText(text).width <= room : length >= fewest)
    context.fillText(shown, x0 + 5, y0 + 14);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Tile[]} tiles
 * @param {Shade} shade
 */
function labelMethods(context, tiles, shade) {
  context.fillStyle = getColour(shade === "plain" ? "muted" : "on-colour");
  context.font = `${shade === "plain" ? 400 : 500} 12px ${getComputedStyle(document.body).fontFamily}`;
  for (const tile of tiles) {
    const { name } = tile.data;
    if (tile.x1 - tile.x0 >= 40 && tile.y1 - tile.y0 >= headingHeight)
      writeLabel(context, name.slice(name.lastIndexOf(".") + 1), tile, 8);
  }
}

/**
 * Returns the tiles that it drew enlarged, topmost first.
 * @param {HTMLCanvasElement} canvas
 * @param {Layout} layout
 * @param {(method: Method) => Shade} shadeOf
 */
export function paint(canvas, layout, shadeOf) {
  [canvas.width, canvas.height] = layout.size.map((length) => Math.round(length * devicePixelRatio));
  const context = getContext(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.fillStyle = getColour("group");
  fillBoxes(
    context,
    layout.headed.map(({ x0, y0, x1, y1 }) => ({ x0: x0 + 1, y0: y0 + 1, x1, y1 })),
  );

  /** @type {Record<Shade, Tile[]>} */
  const tiles = { plain: [], tested: [], accepted: [], modified: [], added: [] };
  layout.leaves.forEach((tile, index) => tiles[shadeOf(layout.methods[index])].push(tile));
  const enlargedShades = paintingOrder.filter((shade) => shade !== "plain" && tiles[shade].length <= mostEnlarged);
  for (const shade of paintingOrder) {
    context.fillStyle = getFill(context, shade);
    fillBoxes(context, enlargedShades.includes(shade) ? tiles[shade].map(enlargeBox) : tiles[shade]);
    labelMethods(context, tiles[shade], shade);
  }

  context.fillStyle = getColour("text");
  context.font = `500 12px ${getComputedStyle(document.body).fontFamily}`;
  for (const tile of layout.headed) writeLabel(context, tile.data.name, tile, 3);
  return enlargedShades.flatMap((shade) => tiles[shade]).reverse();
}
