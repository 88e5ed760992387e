package oracles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
)

func TestWhichFailuresHaveTheSameCause(t *testing.T) {
	const null, atLine7, atLine9 = "NullReferenceException: no object", "\t/game/load.go:7\n", "\t/game/load.go:9\n"
	broke := func(rule finding.Rule, path, reason, output string) oracles.Failure {
		isOfValidSave := rule.Family() == finding.RoundTrip || rule.Family() == finding.Forward
		return oracles.Failure{Finding: oracles.Finding{Rule: rule, Path: path}, Fatal: isOfValidSave, Breakdown: finding.BreakdownOf(reason, output)}
	}
	named := func(name string, f oracles.Failure) oracles.Failure {
		f.CauseName = name
		return f
	}
	lost := func(rule finding.Rule, path string) oracles.Failure {
		return oracles.Failure{Finding: oracles.Finding{Rule: rule, Path: path}}
	}
	saving := broke("forward/crash", "", null, "")
	saving.Saving = true
	for name, c := range map[string]struct {
		a, b oracles.Failure
		same bool
	}{
		"other numbers":      {broke("forward/crash", "", "no item 7", ""), broke("roundtrip/crash", "", "no item -9", ""), true},
		"other words":        {broke("forward/crash", "", "no item", ""), broke("forward/crash", "", "no door", ""), false},
		"a refusal":          {broke("forward/crash", "", "no item", ""), broke("forward/refused", "", "no item", ""), false},
		"one line":           {broke("forward/crash", "", "a", atLine7), named("b", broke("hostile/crash", "/hp", "b", atLine7)), true},
		"two lines":          {broke("forward/crash", "", "a", atLine7), broke("forward/crash", "", "a", atLine9), false},
		"a stack runs out":   {broke("forward/crash", "", "stack overflow", atLine7), broke("forward/crash", "", "stack overflow", atLine9), true},
		"one blamed value":   {broke("forward/crash", "/hp", "KeyError: a", ""), broke("forward/crash", "/hp", "KeyError: b", ""), true},
		"two exceptions":     {broke("forward/crash", "/hp", "KeyError", ""), broke("forward/crash", "/hp", "TypeError", ""), false},
		"loading and saving": {broke("forward/crash", "", null, ""), saving, false},
		"loading and play":   {broke("forward/crash", "", null, ""), broke("world/crash", "/act/drop", null, ""), false},
		"two steps":          {broke("world/hang", "/act/dig", "", ""), broke("world/hang", "/act/drop", "", ""), false},
		"two entries":        {named("index 7", broke("apply/crash", "/a", "", "")), named("index 9", broke("apply/crash", "/b", "", "")), true},
		"one value":          {lost("roundtrip/lost", "/hp"), lost("forward/lost", "/hp"), true},
		"two values":         {lost("forward/lost", "/hp"), lost("forward/lost", "/mp"), false},
		"one conversion":     {named("enum", lost("forward/lost", "/hp")), named("enum", lost("forward/lost", "/mp")), true},
	} {
		assert.Equal(t, c.same, c.a.Cause().Same(c.b.Cause()), name)
		assert.Equal(t, c.same, c.a.Cause().Key() == c.b.Cause().Key(), name)
	}
	moved := broke("forward/crash", "/health", "a", atLine9)
	assert.Equal(t, broke("roundtrip/crash", "/hp", "a", atLine7).Cause().Lasting().Key(), moved.Cause().Lasting().Key())
}
