import { createElement } from "web/modules/dom.js";

/** @type {Shade[]} */
const parts = ["tested", "accepted", "modified", "added"];

/**
 * A bar that divides changed methods by their verdict.
 * @param {Record<Shade, number>} counts
 */
export function createMeter(counts) {
  const bar = createElement("div.meter");
  for (const shade of parts.filter((part) => counts[part] > 0)) {
    const part = createElement(`span.${shade}`);
    part.style.flex = `${counts[shade]} 0 2px`;
    bar.append(part);
  }
  return bar;
}

/**
 * Rounded down, so that 100% means all.
 * @param {number} share
 */
export function formatPercentage(share) {
  return `${Math.floor(100 * share + 1e-9)}%`;
}
