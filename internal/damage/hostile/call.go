package hostile

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
)

const callPrefix = "canary-call-"

// callDamage returns files that call each canary as a function, in a format that is code.
func callDamage(syntax *format.Definition, data []byte, canaries []string) (all []Damage) {
	if syntax.Damage.Calls == nil {
		return nil
	}
	for _, canary := range canaries {
		for _, flaw := range syntax.Damage.Calls(data, canary) {
			d := survived(callPrefix+flaw.Name+"-"+canary, flaw.What, flaw.Make)
			d.Canary = true
			all = append(all, d)
		}
	}
	return all
}

// IsCall reports whether the mutation calls the canary, and does not ask for it as a type.
func (m Mutation) IsCall() bool { return strings.Contains(m.Name, callPrefix) }
