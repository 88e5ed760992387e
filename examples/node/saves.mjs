// Saving and loading that spells out each field, as JSON has no Map, Set, Date, BigInt, Infinity or class.
import { Boat, Game, speeds } from "./game.mjs";
import { migrate, version } from "./migrations.mjs";

export class BadSave extends Error {}

export function save(game) {
  return JSON.stringify({
    version,
    ...game,
    seed: String(game.seed),
    hold: Object.fromEntries(game.hold),
    charts: [...game.charts],
    fastestTrip: Number.isFinite(game.fastestTrip) ? game.fastestTrip : "Infinity",
  });
}

const isText = (value) => typeof value === "string";
const isTexts = (value) => Array.isArray(value) && value.every(isText);
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isSeed = (value) => isText(value) && /^(0|[1-9]\d{0,19})$/.test(value);
const isTime = (value) => isText(value) && /^\d{4}-/.test(value) && new Date(value).toJSON() === value;

function need(name, value, isRight) {
  if (!isRight(value)) throw new BadSave(`the save's ${name} is damaged`);
  return value;
}

export function load(text) {
  const parsed = need("content", JSON.parse(text), isRecord);
  need("version", parsed.version, (value) => [1, 2, version].includes(value));
  if (parsed.version === 1) need("basket", parsed.basket, isTexts);
  const data = migrate(parsed);

  const game = new Game();
  game.skipper = need("skipper", data.skipper, isText);
  game.seed = BigInt(need("seed", data.seed, isSeed));
  game.today = new Date(need("date", data.today, isTime));
  game.coins = need("money", data.coins, isCount);
  game.boat = new Boat(need("boat", data.boat?.hull, (hull) => speeds.has(hull)), need("boat", data.boat.wear, isCount));
  game.hold = new Map(Object.entries(need("hold", data.hold, (hold) => isRecord(hold) && Object.values(hold).every(isCount))));
  game.charts = new Set(need("charts", data.charts, isTexts));
  game.fastestTrip = data.fastestTrip === "Infinity" ? Infinity : need("record", data.fastestTrip, isCount);
  merge(game.stats, need("stats", data.stats, isRecord));
  merge(game.settings, need("settings", data.settings, isRecord));
  return game;
}

// It goes by the game's keys and not the save's, and one that an old save lacks keeps its default.
function merge(target, saved) {
  for (const [name, initial] of Object.entries(target)) {
    if (isRecord(initial)) merge(initial, need(name, saved[name] ?? {}, isRecord));
    else target[name] = need(name, saved[name] ?? initial, isCount);
  }
}
