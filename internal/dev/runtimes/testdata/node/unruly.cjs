// A game that does whatever its save names, and leaves a timer running.
"use strict";

const { spawn } = require("node:child_process");
const { setTimeout: sleep } = require("node:timers/promises");
const vm = require("node:vm");
const { serve, saving, refuse, CompatCheckCanary } = require("../compatcheck.cjs");

class Torn extends Error {}

function tear() {
  throw new Torn("in two");
}

function recurse() {
  return 1 + recurse();
}

const deeds = {
  fine: () => "fine",
  slow: () => sleep(20, "slow"),
  subclass: tear,
  overflow: recurse,
  context: () => vm.runInNewContext("null.hp"),
  text() {
    throw "only words";
  },
  rejection() {
    Promise.resolve().then(tear);
    return "";
  },
  timer() {
    setTimeout(tear);
    return "";
  },
  waiting: () => new Promise(() => setTimeout(tear, 20)),
  writer() {
    saving();
    tear();
  },
  async refusal() {
    await sleep(1);
    refuse("too late");
  },
  noisy() {
    process.stdout.write("no end of line".repeat(20_000));
    spawn(process.execPath, ["--version"], { stdio: "inherit" });
    return "noisy";
  },
  view: () => new TextEncoder().encode("a view").subarray(2),
  object: () => ({ hp: 1 }),
  built: () => String(new globalThis.CompatCheckCanary()),
  adopted: () => JSON.stringify(Object.create(CompatCheckCanary.prototype)),
  polluted() {
    Object.prototype.compatCheckCanary = true;
    return "";
  },
};

setInterval(() => {}, 1000);
serve({ resave: (save) => deeds[save.text]() });
