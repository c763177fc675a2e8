// The share of the changed code that the selected tests have covered, against the time that they have taken.

import { formatDuration, fill } from "web/modules/dom.js";
import { formatPercentage } from "web/modules/meter.js";

const frame = { left: 48, right: 820, top: 28, bottom: 220 };
const mostDots = 40;

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function createShape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  return fill(made, children);
}

/**
 * Round numbers from zero up to `most`.
 * @param {number} most
 */
function listTicks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 6));
  const step = power * ([1, 2, 5].find((factor) => most / (factor * power) <= 6) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

/** @param {ChosenTest[]} tests In their order, with some time taken. */
export function createCoveragePlot(tests) {
  const total = tests.reduce((sum, test) => sum + test.seconds, 0);
  const x = (/** @type {number} */ seconds) => frame.left + ((frame.right - frame.left) * seconds) / total;
  const y = (/** @type {number} */ share) => frame.bottom - (frame.bottom - frame.top) * share;
  let elapsed = 0;
  const steps = tests
    .map((test) => ({ test, x: x((elapsed += test.seconds)), y: y(test.covered) }))
    .filter(({ test }, index) => test.covered > (tests[index - 1]?.covered ?? 0));
  const curve = `M${frame.left},${frame.bottom}${steps.map((step) => `H${step.x}V${step.y}`).join("")}H${frame.right}`;
  const title = "Changed code covered against time (100% is all that these tests reach; gaps are not in it)";
  return createShape(
    "svg",
    { class: "plot", viewBox: "0 0 860 250", role: "img", "aria-label": title },
    createShape("text", { x: 0, y: 12 }, title),
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
      createShape("line", { x1: frame.left, x2: frame.right, y1: y(share), y2: y(share) }),
      createShape("text", { x: frame.left - 8, y: y(share) + 4, "text-anchor": "end" }, formatPercentage(share)),
    ]),
    ...listTicks(total).map((time) =>
      createShape(
        "text",
        { x: x(time), y: frame.bottom + 20, "text-anchor": "middle" },
        time ? formatDuration(time) : "0",
      ),
    ),
    createShape("path", { class: "area", d: `${curve}V${frame.bottom}Z` }),
    createShape("path", { class: "curve", d: curve }),
    ...(steps.length <= mostDots ? steps : []).map((step) =>
      createShape("circle", { cx: step.x, cy: step.y, r: 3.5 }, createShape("title", {}, step.test.id)),
    ),
  );
}
