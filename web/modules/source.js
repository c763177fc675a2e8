// A method's source, with its diff woven in.

import { createElement, fill } from "web/modules/dom.js";

/**
 * @param {string} tag
 * @param {string} gutter
 * @param {string} text
 */
function createSourceLine(tag, gutter, text) {
  const line = createElement(tag, text);
  line.dataset.gutter = gutter;
  return line;
}

/**
 * @param {Method} method
 * @param {string} source
 * @param {NonNullable<Details["edits"]>} edits
 */
export function createSourceListing(method, source, edits) {
  const texts = source.split("\n").slice(0, -1);
  const indent = texts[0].match(/^[ \t]*/)?.[0] ?? "";
  const outdented = (/** @type {string} */ text) => (text.startsWith(indent) ? text.slice(indent.length) : text);
  const unexecuted = new Set(method.change?.unexecutedLines);
  const rows = texts.map((text, offset) => {
    const number = method.line + offset;
    const isNew = edits.some(({ at, added }) => offset >= at && offset < at + added);
    const tag = `p${isNew ? ".new" : ""}${unexecuted.has(number) ? ".unexecuted" : ""}`;
    return [createSourceLine(tag, `${number} ${isNew ? "+" : " "}`, outdented(text))];
  });
  rows.push([]);
  for (const { at, removed } of edits)
    rows[at] = removed.map((text) => createSourceLine("p.old", "−", outdented(text))).concat(rows[at]);
  const listing = createElement("div.source", fill(createElement("div"), rows.flat()));
  listing.tabIndex = 0;
  return listing;
}
