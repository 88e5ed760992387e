// A game that gives every hook, and keeps whatever it is given.
"use strict";

const { serve, recover, CompatCheckCanary } = require("./compatcheck.cjs");

console.log("starting");

class Refusal extends Error {}

/** @type {string | import("./compatcheck.cjs").SaveFile} */
let held = "new";
let last = "";
/** @type {((shown: import("./compatcheck.cjs").Validation) => void) | null} */
let validator = null;
/** @type {(phase: string, subject: string) => void} */
let report;
/** @type {() => void} */
let restored;

/** @param {import("./compatcheck.cjs").SaveFile} save */
async function load(save) {
  console.log("loading");
  await new Promise(setImmediate);
  if (save.text === "refuse") throw new Refusal("no");
  if (save.text === "crash") throw new Error("boom");
  if (save.text === "bait") new CompatCheckCanary();
  if (save.text === "recover") {
    recover("backup");
  }
  held = save;
  report("restore", "a");
  validator?.({ description: 'd\n"', counts: { "/doors": 2 } });
  restored();
}

/** @param {string} id */
const capture = (id) => id === "a" && "entry";

serve({
  start() {
    held = "new";
    last = "";
    validator = null;
  },
  load,
  resave: (save) => load(save).then(() => held),
  prescan: (save) => save.text !== "refuse",
  save: () => held,
  saveChanges: () => "changes",
  beginSave: () => async () => "background",
  decode: (save) => `d${save.text}`,
  encode: (json) => new TextEncoder().encode(`e${json.text}`),
  write: (state) => state,
  state: () => ({ last, small: 1.25e-9 }),
  actions: { add: (which, amount) => (last = `add ${which} ${amount}`) },
  objects: () => [{ id: "a", owner: "o", guid: "g", mod: "m", placed: true, unsaved: true, state: 1, transient: 2, detection: "manual", revision: 3 }],
  observe: (given) => (report = given),
  onRestored: (given) => (restored = given),
  setValidator: (given) => (validator = given),
  mark: (id) => (last = `mark ${id}`),
  disableMod: (id) => (last = `disable ${id}`),
  registerMod: (id) => (last = `register ${id}`),
  losses: () => ["hat"],
  findItem: (id) => id === "axe",
  items: ["axe"],
  capture,
  captureByGuid: capture,
  apply: (id, entry) => id === "a" && entry === "é",
  applyByGuid: (_guid, _entry, allowed) => (last = allowed ? `list ${allowed.length}` : "no list"),
  entryLength: 100,
  entryDepth: 5,
  selfCheck: () => false,
  refuseOn: [Refusal],
});
