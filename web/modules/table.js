// A table that sorts by any column and grows on demand.

import { createButton, createElement, fill, formatNumber } from "web/modules/dom.js";
import { update } from "web/modules/state.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value What it sorts by, and shows unless there is a `cell`.
 * @property {(row: Row) => Node | string} [cell]
 * @property {boolean} [numeric]
 */

const rowsAtOnce = 200;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {string} sort A column's title, after a minus sign for falling order.
 */
function createHeading({ title, numeric }, sort) {
  const [first, second] = numeric ? [`-${title}`, title] : [title, `-${title}`];
  const control = createButton("button.link", title, () => {
    update({ sort: sort === first ? second : first });
    /** @type {HTMLElement | null} */ (document.querySelector("th[aria-sort] button"))?.focus();
  });
  const cell = createElement(numeric ? "th.number" : "th", control);
  if (sort === first || sort === second) cell.setAttribute("aria-sort", sort === title ? "ascending" : "descending");
  return cell;
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {string} sort
 */
function sortRows(columns, rows, sort) {
  const column = columns.find(({ title }) => title === sort.replace(/^-/, ""));
  if (!column) return rows;
  const sign = sort.startsWith("-") ? -1 : 1;
  return rows
    .map((row) => ({ row, key: column.value(row) }))
    .sort(
      ({ key: one }, { key: other }) =>
        sign * (typeof one === "number" ? one - Number(other) : collator.compare(one, String(other))),
    )
    .map(({ row }) => row);
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {string} sort
 */
export function createSortableTable(columns, rows, sort) {
  const ordered = sortRows(columns, rows, sort);
  const body = createElement("tbody");
  const more = createButton("button", "", showMore);
  function showMore() {
    for (const row of ordered.slice(body.childElementCount, body.childElementCount + rowsAtOnce)) {
      const cells = columns.map(({ value, cell, numeric }) =>
        createElement(numeric ? "td.number" : "td", cell ? cell(row) : String(value(row))),
      );
      body.append(fill(createElement("tr"), cells));
    }
    more.hidden = body.childElementCount === ordered.length;
    more.textContent = `Show more of the other ${formatNumber(ordered.length - body.childElementCount)}`;
  }
  showMore();
  const head = createElement("thead", createElement("tr", ...columns.map((column) => createHeading(column, sort))));
  return createElement("div", createElement("table", head, body), more);
}
