// The breadcrumb and the legend above the treemap.

import { createButton, getElement, createElement, fill, formatNumber, createSwatch } from "web/modules/dom.js";
import { countShades } from "web/modules/lens.js";
import { findGroup, getParentPath } from "web/modules/model.js";
import { update } from "web/modules/state.js";

/**
 * @param {string} path
 * @param {string} shownPath The directory at or below it that holds all that is shown.
 */
export function showBreadcrumb(path, shownPath) {
  const crumbs = [createElement("strong", findGroup(path).name)];
  for (let outer = path; outer;) {
    const zoom = (outer = getParentPath(outer));
    crumbs.unshift(createButton("button.link", findGroup(zoom).name, () => update({ zoom })));
  }
  const rest = shownPath.slice(path.length).replace(/^\//, "");
  fill(getElement("breadcrumb"), [...crumbs, rest && createElement("span.muted", rest)]);
}

/**
 * @param {Method[]} methods
 * @param {import("web/modules/lens.js").Lens} lens
 */
export function showLegend(methods, lens) {
  const counts = countShades(methods, (method) => lens.shade(method));
  const entries = /** @type {[Shade, string][]} */ (Object.entries(lens.meanings))
    .filter(([shade]) => counts[shade] > 0 || (shade !== "accepted" && shade !== "plain"))
    .map(([shade, meaning]) =>
      createElement("li", createSwatch(shade), createElement("strong", formatNumber(counts[shade])), ` ${meaning}`),
    );
  fill(getElement("legend"), entries);
}
