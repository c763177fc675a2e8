// The tabs, the filters and the keys that work anywhere.

import { createButton, getElement, fill } from "web/modules/dom.js";
import { Lens } from "web/modules/lens.js";
import {
  getAddress,
  authors,
  changedMethods,
  methods,
  getOpenMethod,
  overview,
  ticketDetails,
  ticketIds,
} from "web/modules/model.js";
import { closePanel } from "web/modules/panel.js";
import { getState, mapViews, update, views } from "web/modules/state.js";

const search = /** @type {HTMLInputElement} */ (getElement("search"));
const changedOnly = /** @type {HTMLInputElement} */ (getElement("changed"));
const help = /** @type {HTMLDialogElement} */ (getElement("keys"));
const choices = { ticket: ticketIds, author: authors, stage: overview.stages };
const filters = /** @type {(keyof typeof choices)[]} */ (Object.keys(choices));
const typingPause = 120;

/** @param {string} view */
function switchTo(view) {
  update({ view, sort: "" });
}

function setUpSearch() {
  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => update({ search: search.value, zoom: "" }, "replaceState"), typingPause);
  });
  search.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    clearTimeout(timer);
    const lens = new Lens({ ...getState(), search: search.value });
    const first = methods.find((method) => lens.shows(method));
    update({ search: search.value, zoom: "", ...(first && getAddress(first)) });
  });
}

/** @param {keyof typeof choices} filter */
function setUpFilter(filter) {
  const select = /** @type {HTMLSelectElement} */ (getElement(filter));
  const options = choices[filter].map(
    (value) => new Option(`${value} ${ticketDetails.get(value)?.title ?? ""}`.trim(), value),
  );
  fill(select, [new Option(`All ${filter}s`, ""), ...options]);
  select.disabled = options.length === 0;
  select.addEventListener("change", () => update({ [filter]: select.value }));
}

/** @param {1 | -1} step */
function openNeighbouringGap(step) {
  const lens = new Lens(getState());
  const gaps = changedMethods.filter((method) => lens.isGap(method) && lens.shows(method));
  const opened = getOpenMethod(lens.state);
  const at = opened ? gaps.indexOf(opened) : -1;
  const next = gaps.at((at < 0 && step < 0 ? -1 : at + step) % gaps.length);
  if (next) update(getAddress(next));
}

/** @type {Map<string, () => void>} */
const shortcuts = new Map([
  ["/", () => search.focus()],
  ["?", () => help.showModal()],
  ["n", () => openNeighbouringGap(1)],
  ["p", () => openNeighbouringGap(-1)],
  ["Escape", () => void (getState().method && closePanel())],
]);

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const isTyping = event.target === search || event.target instanceof HTMLSelectElement;
  const action = shortcuts.get(event.key);
  if (!action || isTyping || help.open || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

export function setUpControls() {
  Object.entries(views).forEach(([view, title], index) => {
    const tab = createButton("button", title, () => switchTo(view));
    tab.dataset.view = view;
    getElement("views").append(tab);
    shortcuts.set(String(index + 1), () => switchTo(view));
  });
  setUpSearch();
  filters.forEach(setUpFilter);
  changedOnly.addEventListener("change", () => update({ changed: changedOnly.checked ? "yes" : "no" }));
  getElement("clear").addEventListener("click", () =>
    update({ search: "", ticket: "", author: "", stage: "", changed: "no" }),
  );
  getElement("help").addEventListener("click", () => help.showModal());
  document.addEventListener("keydown", pressShortcut);
}

/** @param {Lens} lens */
export function showControls({ state, changedOnly: isChangedOnly }) {
  for (const tab of getElement("views").querySelectorAll("button"))
    tab.setAttribute("aria-current", String(tab.dataset.view === state.view));
  if (search.value !== state.search) search.value = state.search;
  for (const filter of filters) {
    const select = /** @type {HTMLSelectElement} */ (getElement(filter));
    select.value = state[filter];
    select.hidden = state.view === "tests" || (state.view === "tickets" && filter === "ticket");
  }
  changedOnly.checked = isChangedOnly;
  changedOnly.disabled = isChangedOnly && state.changed !== "yes";
  getElement("changed-label").hidden = !(state.view in mapViews);
  getElement("clear").hidden = !state.search && state.changed !== "yes" && filters.every((filter) => !state[filter]);
}
