/* global d3 */
// Where each box goes.

export const headingHeight = 20;
/** In square pixels. */
const smallestTarget = 64;

/**
 * @param {Group | Method} data
 * @returns {data is Method}
 */
export function isMethod(data) {
  return "file" in data;
}

/** @param {Tile} tile */
export function hasHeading(tile) {
  return tile.depth > 0 && tile.x1 - tile.x0 >= 72 && tile.y1 - tile.y0 >= 3 * headingHeight;
}

/**
 * A copy with only the methods that are shown, in which a directory that holds only a directory is joined with it.
 * @param {Group} group
 * @param {(method: Method) => boolean} shows
 * @returns {Group}
 */
function pruneTree(group, shows) {
  const groups = group.groups
    .map((inner) => pruneTree(inner, shows))
    .filter((inner) => inner.groups.length + inner.methods.length > 0);
  if (groups.length === 1 && groups[0].methods.length === 0)
    return { ...groups[0], name: `${group.name}/${groups[0].name}` };
  return { ...group, groups, methods: group.methods.filter(shows) };
}

/** @param {Tile} tile */
function getMargin(tile) {
  if (tile.depth === 0) return 0;
  return hasHeading(tile) ? 3 : Math.min(1, (tile.x1 - tile.x0) / 20, (tile.y1 - tile.y0) / 20);
}

export class Layout {
  /**
   * @param {Group} top
   * @param {(method: Method) => boolean} shows
   * @param {[number, number]} size
   */
  constructor(top, shows, size) {
    const shown = pruneTree(top, shows);
    this.path = shown.path;
    this.size = size;
    this.root = d3
      .hierarchy(shown, (data) => (isMethod(data) ? undefined : [...data.groups, ...data.methods]))
      .sum((data) => (isMethod(data) ? data.lines : 0))
      .sort((one, other) => other.value - one.value);
    d3
      .treemap()
      .tile(d3.treemapSquarify.ratio(1.3))
      .size(size)
      .paddingOuter(getMargin)
      .paddingTop((tile) => (hasHeading(tile) ? headingHeight : getMargin(tile)))(this.root);

    /** @type {Tile[]} */
    this.headed = [];
    /** @type {Tile[]} */
    this.leaves = [];
    /** @type {Method[]} One for each leaf. */
    this.methods = [];
    this.root.eachBefore((tile) => {
      if (isMethod(tile.data)) {
        this.leaves.push(tile);
        this.methods.push(tile.data);
      } else if (hasHeading(tile)) {
        this.headed.push(tile);
      }
    });
  }

  /**
   * The innermost tile at a point that is large enough to have been aimed at.
   * @param {number} x
   * @param {number} y
   */
  tileAt(x, y) {
    const within = (/** @type {Tile} */ outer) => outer.children?.find((tile) => containsPoint(tile, x, y));
    let found = within(this.root);
    for (let inner; found && (inner = within(found)); found = inner) {
      if ((inner.x1 - inner.x0) * (inner.y1 - inner.y0) < smallestTarget) break;
    }
    return found;
  }
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
export function containsPoint(box, x, y) {
  return x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
}

/**
 * A box grown about its centre until it can be seen and hit.
 * @param {Box} box
 * @returns {Box}
 */
export function enlargeBox({ x0, y0, x1, y1 }) {
  const smallest = 6;
  const [x, y] = [Math.max(0, smallest - (x1 - x0)) / 2, Math.max(0, smallest - (y1 - y0)) / 2];
  return { x0: x0 - x, y0: y0 - y, x1: x1 + x, y1: y1 + y };
}
