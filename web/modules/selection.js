// The tests that the change impacts.

import { formatCount, formatDuration, createElement, fill } from "web/modules/dom.js";
import { formatPercentage } from "web/modules/meter.js";
import { overview } from "web/modules/model.js";
import { createCoveragePlot } from "web/modules/plot.js";
import { createSortableTable } from "web/modules/table.js";

const { tests, manual, everything, skipped, skippedSeconds, notes } = overview.selection;
const seconds = tests.reduce((sum, test) => sum + test.seconds, 0);

function createSummary() {
  if (tests.length === 0) return everything ? "Every test has to run" : "No test has to run";
  const share = `${tests.length.toLocaleString("en")} of ${formatCount(tests.length + skipped, "test")} to run`;
  return seconds > 0 ? `${share}: ${formatDuration(seconds)} of ${formatDuration(seconds + skippedSeconds)}` : share;
}

/** @param {import("web/modules/lens.js").Lens} lens */
export function createTestList(lens) {
  const rows = tests.map((test, index) => ({ ...test, rank: index + 1 })).filter(({ id }) => lens.matches(id));
  const table = createSortableTable(
    [
      { title: "Order", value: ({ rank }) => rank, numeric: true },
      { title: "Test", value: ({ id }) => id },
      { title: "Time", value: (test) => test.seconds, cell: (test) => formatDuration(test.seconds), numeric: true },
      {
        title: "Covered so far",
        value: ({ covered }) => covered,
        cell: ({ covered }) => formatPercentage(covered),
        numeric: true,
      },
      { title: "Why", value: ({ reason }) => reason },
    ],
    rows,
    lens.state.sort,
  );
  return fill(createElement("div"), [
    createElement("h2", createSummary()),
    ...notes.map((note) => createElement("p.muted", note)),
    manual.length > 0 && createElement("p", `Manual tests to repeat: ${manual.map(({ id }) => id).join(", ")}`),
    seconds > 0 && createCoveragePlot(tests),
    rows.length > 0 && table,
  ]);
}
