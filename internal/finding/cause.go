package finding

import (
	"cmp"
	"regexp"
	"strings"
)

// A Breakdown is what a game showed when it crashed, hung or refused a save. Nothing else reads a game's words.
type Breakdown struct {
	// Reason is the game's own words.
	Reason string
	// Exception is the type of exception or panic that they name, and Exhausted the resource that they say ran out.
	Exception, Exhausted string
	// Site is the innermost place of the game's own code in its stack.
	Site string
	// Wording is the reason less the values that it quotes.
	Wording string
}

var (
	exception   = regexp.MustCompile(`\b[A-Z]\w*(?:Error|Exception)\b|runtime error: \w+`)
	exhaustion  = regexp.MustCompile(`(?i)stack ?overflow|out ?of ?memory`)
	particulars = regexp.MustCompile(`0x[0-9a-fA-F]+|-?[0-9]+|"[^"]*"|'[^']*'`)
)

// BreakdownOf reads the reason that a game gave, and what it printed.
func BreakdownOf(reason, output string) Breakdown {
	return Breakdown{
		Reason:    reason,
		Exception: exception.FindString(reason),
		Exhausted: strings.ToLower(exhaustion.FindString(reason)),
		Site:      siteIn(output, exception.FindString(reason)),
		Wording:   WithoutParticulars(reason),
	}
}

// WithoutParticulars takes out of a game's words the names and numbers that differ from save to save.
func WithoutParticulars(words string) string { return particulars.ReplaceAllString(words, "") }

// A Cause is the evidence of why a case failed. The gate, the fuzzer, waivers and the baseline all go by [Cause.Same].
type Cause struct {
	Rule Rule
	// Name is set by an oracle that knows one fault to show in several places, such as a missing conversion.
	Name string
	// Place is the path of what is wrong. For a breakdown it is the value that the game fails on, once that is known.
	Place string
	// BrokeDown means that the game failed as a whole.
	BrokeDown bool
	// During tells apart what the game was doing, such as saving or one step of a script. It is "" for a load.
	During string
	Breakdown
}

// Same reports whether one fault explains both, by the best evidence that both have.
func (c Cause) Same(other Cause) bool {
	return c.Without(other.Lack()).Key() == other.Without(c.Lack()).Key()
}

// A Lack is the set of evidence that a cause does not have.
type Lack uint8

const (
	noName Lack = 1 << iota
	noSite
	noPlace
	// Lacks is how many such sets there are.
	Lacks
)

// Lack returns what a comparison with the cause must do without.
func (c Cause) Lack() (lack Lack) {
	if c.Name == "" {
		lack |= noName
	}
	if c.Site == "" {
		lack |= noSite
	}
	if c.BrokeDown && c.Place == "" {
		lack |= noPlace
	}
	return lack
}

// Without leaves out the evidence that another cause lacks.
func (c Cause) Without(lack Lack) Cause {
	if lack&noName != 0 {
		c.Name = ""
	}
	if lack&noSite != 0 {
		c.Site = ""
	}
	if lack&noPlace != 0 {
		c.Place = ""
	}
	return c
}

// Key gives the best evidence as text, which is the same in any process and run.
func (c Cause) Key() string {
	fault := string(c.Rule.Fault())
	switch {
	case c.Rule.IsAboutValue():
		return "value " + cmp.Or(c.Name, c.Place)
	case !c.BrokeDown:
		return string(c.Rule) + " " + cmp.Or(c.Name, c.Place)
	case c.Place != "":
		// The game's words may hold the value that is blamed.
		return fault + " at " + c.Place + " " + c.Exception
	case c.Rule.Fault() == Hang:
		return string(c.Rule) + " " + c.During // a hang shows nothing of its cause
	case c.Exhausted != "" || c.Site != "":
		// Where a stack happens to run out says nothing.
		return fault + " " + cmp.Or(c.Exhausted, c.Site)
	}
	// Stock words such as "null reference" are no proof, unless the game was doing the same.
	return fault + " " + c.During + " " + cmp.Or(WithoutParticulars(c.Name), c.Wording)
}

// MayBeSame reports whether nothing rules out that two breakdowns are the same. It is for one that has not been looked into yet.
func (c Cause) MayBeSame(other Cause) bool {
	return c.Rule.Fault() == other.Rule.Fault() && c.Exception == other.Exception
}

// IsElsewhere reports whether the stacks of two breakdowns show them in different places of the game's code.
func (c Cause) IsElsewhere(other Cause) bool {
	return c.Site != "" && other.Site != "" && c.Site != other.Site && c.Exhausted == ""
}

// Lasting leaves out what a commit can change without touching the fault: a line's number,
// a field's name, and the family, as today's saves become old ones.
func (c Cause) Lasting() Cause {
	c.Site = ""
	c.Rule = Family("").Rule(c.Rule.Fault())
	if c.Place != "" {
		c.Place = "*"
	}
	return c
}
