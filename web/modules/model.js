// The report's data, as a tree of directories, files and methods.

import { getElement } from "web/modules/dom.js";

/** @param {string} id */
function readJson(id) {
  return JSON.parse(getElement(id).textContent ?? "");
}

/** @type {Overview} */
export const overview = readJson("overview");

/** @type {Map<string, Group>} */
const groupsByPath = new Map([["", { name: overview.project, path: "", groups: [], methods: [] }]]);

/**
 * @param {string} path
 * @returns {Group}
 */
function makeGroup(path) {
  let group = groupsByPath.get(path);
  if (!group) {
    group = { name: path.slice(path.lastIndexOf("/") + 1), path, groups: [], methods: [] };
    groupsByPath.set(path, group);
    makeGroup(getParentPath(path)).groups.push(group);
  }
  return group;
}

/** @param {string} path */
export function getParentPath(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** @type {Method[]} By path and line. */
export const methods = overview.files.flatMap(({ path, methods: rows }, fileNumber) => {
  const file = makeGroup(path);
  file.methods = rows.map(([name, line, lines, stages, change], index) => {
    return { name, line, lines, stages, change, file, detailsAt: [fileNumber, index] };
  });
  return file.methods;
});

export const changedMethods = methods.filter((method) => method.change);

/** @param {string[]} texts */
function listDistinct(texts) {
  return [...new Set(texts)].filter(Boolean).sort(new Intl.Collator("en", { numeric: true }).compare);
}

export const ticketIds = listDistinct(changedMethods.flatMap((method) => method.change?.tickets ?? []));
export const ticketDetails = new Map(overview.tickets.map((ticket) => [ticket.id, ticket]));
export const authors = listDistinct(changedMethods.flatMap(listAuthors));

/** @param {Method} method */
export function listAuthors({ change }) {
  return change ? [change.author, ...change.contributions.map(({ commit }) => overview.commits[commit].author)] : [];
}

/**
 * The root, if there is no such directory or file.
 * @param {string} path
 */
export function findGroup(path) {
  return groupsByPath.get(path) ?? makeGroup("");
}

/**
 * The part of the state that names a method.
 * @param {Method} method
 */
export function getAddress(method) {
  return { file: method.file.path, method: `${method.name}:${method.line}` };
}

/** @param {State} state */
export function getOpenMethod(state) {
  return findGroup(state.file).methods.find((method) => getAddress(method).method === state.method);
}

const pageIsRead = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve(undefined);
});

/** @type {string[] | undefined} */
let testNames;

/**
 * @param {Method} method
 * @returns {Promise<Details & {testNames: string[]}>}
 */
export async function detailsOf({ detailsAt: [file, index] }) {
  await pageIsRead;
  const names = (testNames ??= readJson("test-names"));
  /** @type {Details} */
  const details = readJson(`details-${file}`)[index];
  return { ...details, testNames: (details.tests ?? []).map((test) => names[test]) };
}
