// The tables of gaps and of tickets.

import { createButton, createElement, createSwatch } from "web/modules/dom.js";
import { countGaps, Lens } from "web/modules/lens.js";
import { createMeter } from "web/modules/meter.js";
import { getAddress, changedMethods, ticketDetails, ticketIds } from "web/modules/model.js";
import { update } from "web/modules/state.js";
import { createSortableTable } from "web/modules/table.js";

/** @param {Lens} lens */
export function createGapList(lens) {
  const rows = changedMethods.filter(
    (method) => lens.shows(method) && lens.novelty(method) && !lens.isExecuted(method),
  );
  if (rows.length === 0) return createElement("p.empty", "No test gaps fit the filters.");
  const kind = (/** @type {Method} */ method) => lens.verdict(method);
  return createSortableTable(
    [
      {
        title: "Method",
        value: ({ name }) => name,
        cell: (method) => createButton("button.link", method.name, () => update(getAddress(method))),
      },
      {
        title: "File",
        value: ({ file, line }) => `${file.name}:${line}`,
        cell: ({ file, line }) =>
          Object.assign(createElement("span.muted", `${file.name}:${line}`), { title: file.path }),
      },
      {
        title: "Change",
        value: kind,
        cell: (method) => createElement("span.unbroken", createSwatch(kind(method)), kind(method)),
      },
      { title: "Lines", value: ({ lines }) => lines, numeric: true },
      { title: "Author", value: ({ change }) => change?.author ?? "" },
      { title: "Tickets", value: ({ change }) => change?.tickets.join(", ") ?? "" },
      { title: "Why", value: (method) => method.change?.accepted ?? lens.cause(method) },
    ],
    rows,
    lens.state.sort,
  );
}

/** @param {Lens} lens */
function listTicketRows({ state }) {
  const methodsOf = new Map(ticketIds.map((id) => [id, /** @type {Method[]} */ ([])]));
  for (const method of changedMethods) for (const id of method.change?.tickets ?? []) methodsOf.get(id)?.push(method);
  return [...methodsOf].map(([id, methods]) => ({
    ...{ id, title: "", status: "", assignee: "", url: "" },
    ...ticketDetails.get(id),
    counts: countGaps(methods, new Lens({ ...state, ticket: id })),
  }));
}

/** @param {{title: string, url: string}} ticket */
function formatTicketTitle({ title, url }) {
  return /^https?:\/\//.test(url) ? Object.assign(createElement("a", title), { href: url, rel: "noreferrer" }) : title;
}

/** @param {Lens} lens */
export function createTicketList(lens) {
  const rows = listTicketRows(lens).filter(
    ({ id, title, counts }) => counts.changed > 0 && lens.matches(`${id} ${title}`),
  );
  if (rows.length === 0)
    return createElement(
      "p.empty",
      ticketIds.length ? "No ticket fits the filters." : "No commit of this change names a ticket.",
    );
  /** @typedef {import("web/modules/table.js").Column<(typeof rows)[number]>[]} Columns */
  /** @type {Columns} */
  const fromTracker = [
    { title: "Title", value: ({ title }) => title, cell: formatTicketTitle },
    { title: "Status", value: ({ status }) => status },
    { title: "Assignee", value: ({ assignee }) => assignee },
  ];
  /** @type {Columns} */
  const columns = [
    {
      title: "Ticket",
      value: ({ id }) => id,
      cell: ({ id }) =>
        createButton("button.link.unbroken", id, () =>
          update({ view: "gaps", ticket: id, changed: "yes", zoom: "", search: "" }),
        ),
    },
    ...(ticketDetails.size > 0 ? fromTracker : []),
    { title: "Changed", value: ({ counts }) => counts.changed, numeric: true },
    {
      title: "Gaps",
      value: ({ counts }) => counts.gaps,
      cell: ({ counts }) => createElement(counts.gaps ? "span.bad" : "span", String(counts.gaps)),
      numeric: true,
    },
    {
      title: "Tested",
      value: ({ counts }) => counts.tested / counts.changed,
      cell: ({ counts }) => createMeter(counts),
    },
  ];
  return createSortableTable(columns, rows, lens.state.sort || "-Gaps");
}
