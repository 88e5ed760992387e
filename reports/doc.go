// Package reports holds the result of each command, and writes it for people and for scripts.
//
// Every result can write itself as text for a terminal, and [WriteJSON] writes any of them as JSON.
// A [Report] writes the result of a check as a release report, in each of the [Formats].
//
// The package judges nothing: the verdict, the findings and their words come from the caller.
// Text that came from a save or a game stays text in every format, and never reaches a terminal as a control sequence.
//
// # Testing the formats
//
// The tests compare every format with a golden file, and -update rewrites those. With COMPATCHECK_LONG they also validate SARIF
// and JUnit against their schemas, and drive the page in Chromium. That needs node, chromium and xmllint, and
// COMPATCHECK_NODE_MODULES set to a node_modules folder with playwright-core, marked, @microsoft/jest-sarif and
// mocha-junit-reporter. The script .ci/install provides them.
//
// # A report's JSON
//
// It has the members of a [Result], and the report's own words in `answer`, `patchNotes` and `sinceBaseline`, which are worked out
// anew when a result is read. Members that a release does not know are ignored, and a later `resultFormat` is an error.
package reports
