// The recorder's connection to V8's inspector.
"use strict";

const { Session } = require("node:inspector");

const { post } = Session.prototype;
const session = new Session();
session.connect();

/**
 * Posts an inspector command and returns its result. A session on the same thread responds synchronously.
 * @param {string} method
 * @param {object} [parameters]
 * @returns {any}
 */
function postCommand(method, parameters) {
  let response;
  Reflect.apply(post, session, [
    method,
    parameters,
    (/** @type {any} */ _, /** @type {any} */ result) => (response = result),
  ]);
  return response;
}

/** Returns the URLs of all scripts that this thread has compiled. */
function listScriptUrls() {
  /** @type {string[]} */
  const urls = [];
  session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
  postCommand("Debugger.enable");
  postCommand("Debugger.disable");
  session.removeAllListeners("Debugger.scriptParsed");
  return urls;
}

module.exports = { postCommand, listScriptUrls };
