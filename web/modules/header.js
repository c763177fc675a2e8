// The top of the page: the headline, the notes and the theme.

import { getElement, formatCount, createElement, fill } from "web/modules/dom.js";
import { countGaps, Lens } from "web/modules/lens.js";
import { createMeter, formatPercentage } from "web/modules/meter.js";
import { changedMethods, overview, ticketDetails } from "web/modules/model.js";
import { update } from "web/modules/state.js";

export const darkPreference = matchMedia("(prefers-color-scheme: dark)");

export function setUpHeader() {
  document.title = `${overview.project}: test gaps`;
  getElement("project").textContent = overview.project;
  fill(
    getElement("notes"),
    overview.notes.map((note) => createElement("li", note)),
  );
  getElement("theme").addEventListener("click", () => {
    update({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" }, "replaceState");
  });
}

/** @param {ReturnType<typeof countGaps>} counts */
function formatHeadline({ changed, gaps }) {
  if (changed === 0) return "No production method changed";
  return `${gaps ? formatCount(gaps, "test gap") : "No test gaps"} in ${formatCount(changed, "changed method")}`;
}

/** @param {State} state */
export function showHeader(state) {
  const isDark = state.theme ? state.theme === "dark" : darkPreference.matches;
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  getElement("theme").textContent = isDark ? "Light" : "Dark";

  const counts = countGaps(changedMethods, new Lens({ ...state, view: "gaps" }));
  const ticket = [state.ticket, ticketDetails.get(state.ticket)?.title].filter(Boolean).join(" ");
  const scope = [ticket, state.author, state.stage && `stage ${state.stage}`].filter(Boolean).join(" · ");
  fill(getElement("headline"), [formatHeadline(counts), scope && createElement("span.muted", ` · ${scope}`)]);
  const leftOut = [
    counts.accepted > 0 && formatCount(counts.accepted, "accepted gap"),
    overview.accessorsLeftOut > 0 && formatCount(overview.accessorsLeftOut, "trivial accessor"),
  ].filter(Boolean);
  getElement("subject").textContent =
    overview.subject + (leftOut.length ? `, not counting ${leftOut.join(" and ")}` : "");
  fill(
    getElement("share"),
    counts.changed
      ? [`${formatPercentage(counts.tested / counts.changed)} of the changes tested`, createMeter(counts)]
      : [],
  );
}
