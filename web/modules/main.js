// Shows what the address says, whenever it changes.

import { setUpControls, showControls } from "web/modules/controls.js";
import { getElement, fill } from "web/modules/dom.js";
import { darkPreference, setUpHeader, showHeader } from "web/modules/header.js";
import { Lens } from "web/modules/lens.js";
import { createGapList, createTicketList } from "web/modules/lists.js";
import { TreemapView } from "web/modules/map.js";
import { showPanel } from "web/modules/panel.js";
import { createTestList } from "web/modules/selection.js";
import { getState } from "web/modules/state.js";

const lists = new Map([
  ["list", createGapList],
  ["tickets", createTicketList],
  ["tests", createTestList],
]);
const treemap = new TreemapView(new Lens(getState()));
let listKey = "";

function show() {
  const lens = new Lens(getState());
  const list = lists.get(lens.state.view);
  showHeader(lens.state);
  showControls(lens);
  showPanel(lens.state);
  getElement("map-view").hidden = Boolean(list);
  getElement("list-view").hidden = !list;
  // Opening a method leaves the table as it is, scrolled and grown.
  const key = JSON.stringify({ ...lens.state, file: "", method: "" });
  if (!list) treemap.show(lens);
  else if (key !== listKey) fill(getElement("list-view"), [list(lens)]);
  listKey = key;
}

setUpHeader();
setUpControls();
window.addEventListener("hashchange", show);
darkPreference.addEventListener("change", show);
show();
