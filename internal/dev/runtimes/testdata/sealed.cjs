// A game whose one crash lies behind four characters, which only a guided fuzzer finds.
"use strict";

const { serve, refuse } = require("./compatcheck.cjs");

/** @param {string} name */
function greet(name) {
  if (name.charCodeAt(0) === 126) {
    if (name.charCodeAt(1) === 81) {
      if (name.charCodeAt(2) === 94) {
        if (name.charCodeAt(3) === 122) {
          throw new Error("the seal is broken");
        }
      }
    }
  }
}

serve({
  resave(save) {
    const { version, name, gold } = JSON.parse(save.text) ?? {};
    if (version !== 1 || typeof name !== "string" || !Number.isSafeInteger(gold)) return refuse("it is not a save");
    greet(name);
    return JSON.stringify({ version, name, gold });
  },
  refuseOn: [SyntaxError],
});
