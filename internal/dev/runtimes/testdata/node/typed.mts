// What a TypeScript user sees of the adapter. It is only compiled.
import { refuse, serve, wanted, type Hooks, type SaveFile } from "../compatcheck.cjs";

class BadSave extends Error {
  constructor(readonly offset: number) {
    super("damaged");
  }
}

const sizeOf = (save: SaveFile): number => save.files?.size ?? save.bytes.length;

const hooks: Hooks = {
  resave: async (save) => (sizeOf(save) > 0 ? save.text.trim() : refuse("it is empty")),
  actions: { buy: (which, amount) => which * amount },
  refuseOn: [BadSave, SyntaxError],
};
if (wanted) serve(hooks);

// @ts-expect-error: there is no such hook
serve({ Resave: () => "" });
// @ts-expect-error: a save is text or bytes
serve({ save: () => ({ hp: 1 }) });
// @ts-expect-error: a save has no such member
serve({ load: (save) => save.json });
