package harness

import "github.com/compatcheck/compatcheck/internal/target/gotarget"

// ErrRecovered declares a fall-back to a backup. A Load function that gave up on
// the save and took a backup in its place returns this error, or one that wraps it.
var ErrRecovered = gotarget.ErrRecovered
