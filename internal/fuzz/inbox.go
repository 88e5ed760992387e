package fuzz

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// InboxVariable names the inbox to the processes of Go's fuzzer.
const InboxVariable = "COMPATCHECK_FUZZ_INBOX"

// An Inbox is a temporary folder. A fuzzing process may die at any input, so it leaves
// there the one in hand and those that failed, for a process that outlives it to judge.
type Inbox string

// Orders are what a fuzzing process is told.
type Orders struct {
	// Config and Kind are empty if the process is to find its own configuration.
	Config, Kind string
	Only         []string
	// GoOn means that a failure does not end the run.
	GoOn bool
	// Settled holds the causes that need no report, and Deadly the digests of inputs that must not run again.
	Settled, Deadly []string
}

// NewInbox makes an inbox, which the caller removes.
func NewInbox() (Inbox, error) {
	dir, err := process.TempDir()
	return Inbox(dir), err
}

// Remove deletes the inbox, if it can.
func (i Inbox) Remove() { process.Discard(string(i)) }

func (i Inbox) ordersFile() string { return filepath.Join(string(i), "orders.json") }

// Suspects holds the inputs that were left.
func (i Inbox) Suspects() Shelf { return Shelf(filepath.Join(string(i), "suspects")) }

// Order empties the inbox, and leaves orders in it.
func (i Inbox) Order(o Orders) error {
	data, err := json.Marshal(o)
	suspects := string(i.Suspects())
	return errors.Join(err, os.RemoveAll(suspects), os.Mkdir(suspects, 0o750), os.WriteFile(i.ordersFile(), data, 0o600))
}

// Orders returns what [Inbox.Order] left.
func (i Inbox) Orders() (o Orders, err error) {
	data, err := os.ReadFile(i.ordersFile())
	if err == nil {
		err = json.Unmarshal(data, &o)
	}
	return o, err
}

// InHand returns a new file among the suspects, at whose start a process writes each input before it runs it.
func (i Inbox) InHand() (*os.File, error) { return os.CreateTemp(string(i.Suspects()), inHand) }

const inHand = "in-hand-"

// WasInHand reports whether a suspect is only the last input of a process, and may well be harmless.
func (k Kept) WasInHand() bool { return strings.HasPrefix(k.Name, inHand) }
