// What is shown lives in the address, so that it can be bookmarked, sent on, and undone with Back.

import { overview, ticketIds } from "web/modules/model.js";

export const mapViews = { gaps: "Test gaps", changes: "Changes", ticket: "Ticket", coverage: "Coverage", code: "Code" };
export const views = { ...mapViews, list: "Gap list", tickets: "Ticket list", tests: "Tests to run" };

/** @type {State} */
const initial = {
  view: overview.view,
  zoom: "",
  file: "",
  method: "",
  search: "",
  ticket: "",
  author: "",
  stage: "",
  changed: overview.changedOnly ? "yes" : "no",
  sort: "",
  theme: "",
};

/** @returns {State} */
function parseAddress() {
  const state = { ...initial, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
  return Object.hasOwn(views, state.view) ? state : { ...state, view: initial.view };
}

/** @returns {State} */
export function getState() {
  const state = parseAddress();
  return state.view === "ticket" && !state.ticket ? { ...state, ticket: ticketIds[0] ?? "" } : state;
}

/**
 * @param {Partial<State>} changes
 * @param {"pushState" | "replaceState"} step Whether Back undoes it.
 */
export function update(changes, step = "pushState") {
  const defaults = new Map(Object.entries(initial));
  const entries = Object.entries({ ...parseAddress(), ...changes }).filter(
    ([key, value]) => value !== defaults.get(key),
  );
  history[step](null, "", `#${new URLSearchParams(entries).toString().replaceAll("%2F", "/")}`);
  window.dispatchEvent(new Event("hashchange"));
}
