// Each step takes a parsed save to the next version.

export const version = 3;

function toVersion2({ gold, basket, ...save }) {
  const hold = new Map();
  for (const kind of basket) hold.set(kind, (hold.get(kind) ?? 0) + 1);
  if (save.boat === "raft") {
    // Rafts are gone, and their owners get the smallest boat.
    save.boat = "skiff";
  }
  return { ...save, version: 2, coins: gold, hold: Object.fromEntries(hold), charts: ["bay"] };
}

function toVersion3({ boat, wear, ...save }) {
  return { ...save, version: 3, boat: { hull: boat, wear }, fastestTrip: "Infinity" };
}

export function migrate(save) {
  if (save.version === 1) save = toVersion2(save);
  if (save.version === 2) save = toVersion3(save);
  return save;
}
