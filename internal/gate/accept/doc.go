// Package accept says which failures leave the gate green: by their severity, a waiver or the baseline.
//
// # Known or new
//
// A baseline's entry is one rule, version and path, taken before findings are merged. It also records which reference cases showed
// it, and how much each lost. Reference cases are those that every run tries: the stored saves, the planned cases and the damaged
// saves. After a change to the game, a fault is new if:
//
//   - it shows on a reference case that was sound before;
//   - such a case loses more: another key, more items, or a value of a record that had only moved;
//   - a wrong value is now blank or absent;
//   - on a save that the baseline has not met, a crash or refusal has another type of exception, or other words if it has no path.
//
// It stays known if:
//
//   - the same save fails, whichever value it is blamed on;
//   - it shows at the same path on a new save, or with another seed;
//   - only random cases show it, in items that have changed places in a list that is known to change;
//   - a fault of today's code shows in a new version, a lost field is renamed with `was`, or a known hostile crash shows at a new
//     field.
//
// A loss that differs from run to run, such as a hash map's order, is recorded with `anySave`, and covers its path whatever the
// save. So does every entry of store format 1.
//
// A waiver for a crash or refusal goes to the cause that fails the fewest saves. Causes differ by the type of exception, or by the
// game's words where no value is to blame.
package accept
