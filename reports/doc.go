// Package reports presents the results of a run, as text for people and as JSON for scripts.
//
// It judges nothing: the verdict, the findings and their words come from the
// caller. Text that came from a save or a game never reaches a terminal as a
// control sequence.
package reports
