// The rules of a small fishing game.

export const prices = new Map([["herring", 2], ["cod", 5], ["halibut", 12]]);
export const grounds = ["bay", "reef", "bank", "shoal"];
export const speeds = new Map([["skiff", 1], ["cutter", 2], ["trawler", 3]]);

export class Boat {
  constructor(hull = "skiff", wear = 0) {
    this.hull = hull;
    this.wear = wear;
  }

  repair(amount) {
    this.wear = Math.max(0, this.wear - amount);
  }
}

export class Game {
  skipper = "Skipper";
  seed = 1926n;
  today = new Date("1926-04-01T06:00:00Z");
  coins = 20;
  boat = new Boat();
  hold = new Map();
  charts = new Set();
  fastestTrip = Infinity;
  stats = { fishing: { level: 1 }, trading: { level: 1 } };
  settings = { sound: { music: 70, effects: 90 } };

  sail(which) {
    const ground = which % grounds.length;
    const hours = Math.ceil((6 * (ground + 1)) / speeds.get(this.boat.hull));
    this.charts.add(grounds[ground]);
    this.fastestTrip = Math.min(this.fastestTrip, hours);
    this.boat.wear = Math.min(100, this.boat.wear + 1);
  }

  fish() {
    this.seed = BigInt.asUintN(64, BigInt(this.seed) * 6364136223846793005n + 1n);
    const kind = [...prices.keys()][Number(this.seed >> 40n) % prices.size];
    this.hold.set(kind, Math.min(999, (this.hold.get(kind) ?? 0) + this.stats.fishing.level));
  }

  auction() {
    let takings = this.stats.trading.level;
    for (const [kind, count] of this.hold) takings += count * (prices.get(kind) ?? 1);
    this.coins = Math.min(1e9, this.coins + takings);
    this.hold.clear();
  }

  sleep() {
    this.today.setUTCDate(this.today.getUTCDate() + 1);
  }
}
