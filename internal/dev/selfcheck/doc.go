// Package selfcheck holds only tests, in which compatcheck is the game: its stored files are
// frozen in compat/, and today's readers must still get from them what was written.
//
// After a change to a stored format, raise version in selfcheck_test.go and the folder below, and
// run go generate. While that version is unreleased, go generate alone freezes it again.
package selfcheck

//go:generate rm -rf compat/2
//go:generate go run ../../../cmd/compatcheck freeze --saves 3 --cases 3
