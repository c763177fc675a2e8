// Every text reaches the page as a text node or an attribute's value. Nothing is ever parsed as markup.

/** @typedef {Node | string | false | undefined} Content */

/** @param {string} id */
export function getElement(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element ${id}`);
  return found;
}

/**
 * Replaces the children of an element, leaving out those that are false or undefined.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Content[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

/**
 * @param {string} tag A name, with classes after dots: "p.muted".
 * @param {Content[]} children
 */
export function createElement(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  return fill(made, children);
}

/**
 * @param {string} tag
 * @param {string} text
 * @param {() => void} action
 */
export function createButton(tag, text, action) {
  const made = createElement(tag, text);
  made.addEventListener("click", action);
  return made;
}

/** @param {Shade} shade */
export function createSwatch(shade) {
  return createElement(`span.swatch.${shade}`);
}

const numbers = new Intl.NumberFormat("en");

/** @param {number} number */
export function formatNumber(number) {
  return numbers.format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds < 1) return `${Number((seconds * 1000).toPrecision(3))} ms`;
  if (seconds < 60) return `${Number(seconds.toPrecision(3))} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
