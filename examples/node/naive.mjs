// Saving and loading as a tutorial would write them. The comments say what is wrong.
import { Game } from "./game.mjs";
import { migrate, version } from "./migrations.mjs";

export class BadSave extends Error {}

export function save(game) {
  // A Map and a Set become {}, and Infinity and NaN become null.
  return JSON.stringify({ version, ...game, seed: String(game.seed) });
}

export function load(text) {
  const { version: saved, settings, ...data } = migrate(JSON.parse(text));
  if (saved !== version) throw new BadSave("the save is from a later version");
  // The date stays text, the boat has no methods, and an old save's stats replace today's whole.
  const game = Object.assign(new Game(), data);
  game.seed = Number(data.seed); // a number holds 53 bits
  game.coins = data.coins || 20; // a skipper with nothing gets 20
  game.fastestTrip = Number(data.fastestTrip);
  game.hold = new Map(Object.entries(data.hold));
  game.charts = new Set(Array.from(data.charts));
  merge(game.settings, settings);
  return game;
}

// With the key __proto__, this writes to Object.prototype.
function merge(target, source) {
  for (const key in source) {
    if (typeof source[key] === "object" && target[key]) merge(target[key], source[key]);
    else target[key] = source[key];
  }
}
