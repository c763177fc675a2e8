// All that is known of one method.

import { createButton, getElement, createElement, fill, formatNumber, createSwatch } from "web/modules/dom.js";
import { Lens } from "web/modules/lens.js";
import { detailsOf, getOpenMethod, overview } from "web/modules/model.js";
import { createSourceListing } from "web/modules/source.js";
import { update } from "web/modules/state.js";

export function closePanel() {
  update({ file: "", method: "" });
  getElement("map").focus();
}

/**
 * @param {string} title
 * @param {import("web/modules/dom.js").Content[]} items
 */
function createSection(title, items) {
  return items.some(Boolean) && createElement("section", createElement("h3", title), fill(createElement("ul"), items));
}

/**
 * @param {Method} method
 * @param {Lens} lens
 */
function formatVerdict(method, lens) {
  const stages = method.stages.map((stage) => overview.stages[stage]).join(", ");
  if (!method.change) return `Unchanged, and ${stages ? `executed (${stages})` : "not executed"}.`;
  const change = method.change.novelty === "added" ? "Added" : "Modified";
  if (lens.isExecuted(method)) return `${change} and tested (${stages}).`;
  if (method.change.accepted) return `${change} and untested. The gap is accepted: ${method.change.accepted}`;
  return `${change} and untested: ${lens.cause(method)}.`;
}

/** @param {Change} change */
function createChangeItems(change) {
  const commits = change.contributions.map((contribution) => {
    const commit = overview.commits[contribution.commit];
    const tickets = commit.tickets.flatMap((ticket) => [
      " · ",
      createButton("button.link", ticket, () => update({ ticket })),
    ]);
    return createElement(
      "li",
      commit.subject,
      createElement("p.muted", `${commit.author} · ${commit.date} · `, createElement("code", commit.id), ...tickets),
    );
  });
  return [
    change.uncommitted && createElement("li", "Not committed yet", createElement("p.muted", change.author)),
    ...commits.reverse(),
  ];
}

/** @param {Details & {testNames: string[]}} details */
function createExecutorItems({ testNames, testCount = 0 }) {
  const more = testCount - testNames.length;
  return [
    ...testNames.map((name) => createElement("li", name)),
    more > 0 && createElement("li.muted", `and at least ${formatNumber(more)} more`),
  ];
}

/** @param {NonNullable<Details["advice"]>} advice */
function createRecommendationItems({ tests, testFile }) {
  const items = tests.map(({ name, path, line, weak, reason }) =>
    createElement(
      "li",
      name,
      weak && createElement("span.muted", " (a guess)"),
      Object.assign(createElement("p.muted", `${reason} · ${path.split("/").at(-1)}:${line}`), { title: path }),
    ),
  );
  return [...items, testFile !== "" && createElement("li", `A new test belongs in ${testFile}`)];
}

/** @type {Method | undefined} */
let requestedMethod;

/** @param {State} state */
export async function showPanel(state) {
  const method = getOpenMethod(state);
  const isOther = method !== requestedMethod;
  requestedMethod = method;
  const panel = getElement("panel");
  panel.hidden = !method;
  if (!method) return;
  const details = await detailsOf(method);
  if (method !== requestedMethod) return;

  const lens = new Lens({ ...state, view: "gaps", ticket: "", author: "" });
  const verdict = createElement("p", createSwatch(lens.verdict(method)), formatVerdict(method, lens));
  verdict.id = "verdict";
  const location = createButton("button.link", `${method.file.path}:${method.line}`, () =>
    update({ zoom: method.file.path }),
  );
  fill(panel, [
    createButton("button", "Close", closePanel),
    createElement("h2", method.name),
    createElement("p", location),
    verdict,
    createElement("h3", details.edits ? "Diff and source" : "Source"),
    details.source === undefined
      ? createElement("p.muted", "This report was made without source.")
      : createSourceListing(method, details.source, details.edits ?? []),
    method.change && createSection("Changed by", createChangeItems(method.change)),
    details.advice && createSection("Tests to modify", createRecommendationItems(details.advice)),
    createSection("Executed by", createExecutorItems(details)),
  ]);
  if (isOther) {
    panel.scrollTop = 0;
    panel.focus({ preventScroll: true });
  }
}
