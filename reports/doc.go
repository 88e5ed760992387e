// Package reports holds the result of each command, and writes it for people and for scripts.
//
// Every result can write itself as text for a terminal, and [WriteJSON] writes any of them as JSON.
// A [Report] writes the result of a check as a release report, in each of the [Formats].
//
// The package judges nothing: the verdict, the findings and their words come from the caller.
// Text that came from a save or a game stays text in every format, and never reaches a terminal as a control sequence.
package reports
