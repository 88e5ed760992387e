// The hook-up. Its argument names the module that saves and loads.
import { serve } from "../../adapters/compatcheck.cjs";
import { Game } from "./game.mjs";

const saves = await import(process.argv[2]);
let game;

serve({
  start: () => (game = new Game()),
  load: (save) => (game = saves.load(save.text)),
  save: () => saves.save(game),
  actions: {
    sail: (which) => game.sail(which),
    fish: () => game.fish(),
    auction: () => game.auction(),
    sleep: () => game.sleep(),
    repair: (_which, amount) => game.boat.repair(amount),
  },
  refuseOn: [saves.BadSave, SyntaxError],
});
