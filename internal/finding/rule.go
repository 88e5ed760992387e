package finding

import (
	"slices"
	"strings"
)

// A Rule names one kind of finding, as family/fault. [Declare] makes one.
type Rule string

// A Family is the rules that are switched on and off together.
type Family string

// The families, in the order of the manual.
var (
	Schema      = DeclareFamily("schema", "the history, read without running the game")
	RoundTrip   = DeclareFamily("roundtrip", "today's saves")
	Forward     = DeclareFamily("forward", "old saves in today's build")
	Counts      = DeclareFamily("counts", "saves with fewer or more slots than the game")
	Hostile     = DeclareFamily("hostile", "damaged and malicious saves")
	Apply       = DeclareFamily("apply", "capturing and applying one object")
	Incremental = DeclareFamily("incremental", "saving only what changed")
	World       = DeclareFamily("world", "a world of actors")
	Play        = DeclareFamily("play", "playing on after a load")
)

// A Fault is a rule's name within its family.
type Fault string

// The faults that several families have.
const (
	Changed    Fault = "changed"
	Corrupted  Fault = "corrupted"
	Crash      Fault = "crash"
	Trimmed    Fault = "trimmed"
	Hang       Fault = "hang"
	Invariant  Fault = "invariant"
	Lost       Fault = "lost"
	Refused    Fault = "refused"
	SaveFailed Fault = "save-failed"
	Slow       Fault = "slow"
	Unreadable Fault = "unreadable"
)

// Rule returns the family's rule for a fault.
func (f Family) Rule(fault Fault) Rule { return Rule(string(f) + "/" + string(fault)) }

// Family returns the part of the rule before its slash.
func (r Rule) Family() Family {
	family, _, _ := strings.Cut(string(r), "/")
	return Family(family)
}

// Fault returns the part of the rule after its slash.
func (r Rule) Fault() Fault {
	_, fault, _ := strings.Cut(string(r), "/")
	return Fault(fault)
}

// ValueRules lists the rules that one wrong value can break at once, the most telling first.
var ValueRules = []Rule{
	RoundTrip.Rule(Corrupted), Forward.Rule(Corrupted), RoundTripDrift, RoundTripLost, ForwardLost, ForwardShape, ForwardDefault,
	RoundTripLeak, RoundTrip.Rule(Invariant), Forward.Rule(Invariant), RoundTrip.Rule(Trimmed), Forward.Rule(Trimmed),
	RoundTrip.Rule(Changed), Forward.Rule(Changed),
}

// IsAboutValue reports whether the rule is one of [ValueRules].
func (r Rule) IsAboutValue() bool { return slices.Contains(ValueRules, r) }

// IsRunaway reports whether the rule is one of the two that a loop which allocates breaks. The machine's speed decides which.
func (r Rule) IsRunaway() bool { return r == HostileHang || r == HostileMemory }
