// Every Node.js process and worker thread of a run loads this first, through NODE_OPTIONS. The recorder reports what
// ran as the events that src/recording/events.h describes.
"use strict";

if (process.env.WHICHTESTS_EVENTS && process.env.WHICHTESTS_SCOPE) {
  require("./application.cjs").recordProcess(process.env.WHICHTESTS_SCOPE);
} else if (process.env.WHICHTESTS_EVENTS) {
  // This is a package manager, a runner or one of its workers: nothing is recorded until a runner is detected.
  require("./jest.cjs").installHooks();
  require("./vitest.cjs").installHooks();
}
