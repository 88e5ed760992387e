// A game whose state holds what JSON.stringify would lose, or whatever else its save names.
"use strict";

const { serve } = require("../compatcheck.cjs");

const shared = { hp: 1 };
const loop = [];
loop.push(loop);

const states = {
  rich: {
    map: new Map([[7, "a"]]),
    set: new Set(["b"]),
    bytes: Buffer.from([1, 2]),
    big: 2n ** 53n + 1n,
    far: -Infinity,
    date: new Date(0),
    twice: [shared, shared],
    absent: undefined,
  },
  deep: JSON.parse("[".repeat(100_000) + "]".repeat(100_000)),
  loop,
};
let state;

serve({ load: (save) => (state = states[save.text]), state: () => state, save: () => "" });
