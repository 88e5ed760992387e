package oracles

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// Newer checks that a current save with a later version in any one stamp is refused. A build
// that takes one cannot know what it holds, and drops that on the next save.
func Newer(ctx context.Context, g *Game, c Case) (Verdict, error) {
	var all Verdict
	outcome := ErrNotApplicable
	for _, pattern := range g.Stamps {
		pointers := c.Value.Find(pattern)
		if len(pointers) == 0 || c.Version != g.Current.Label {
			continue
		}
		pointer := pointers[len(pointers)-1]
		stamp := laterThan(c.Value.At(pointer))
		newer := c.withValue(g.Current.Schema.Settle(c.Value.WithAt(pointer, stamp)))
		if _, err := g.Encode(newer); err != nil || !stamp.Exists() {
			continue // there is no later stamp, or its field has no room for one
		}
		verdict, err := g.mustRefuse(ctx, newer, Finding{
			Rule: finding.HostileNewerVersion, Path: pattern, Saved: show(pointer, stamp), File: formats.FileAt(g.Current.Schema.Root, pointer),
			Fix: "refuse a save whose version is above the build's own",
		}, fmt.Sprintf("a save from a later version (%s), whose new values it would drop", stamp.Brief()))
		if err != nil {
			return all, err
		}
		if verdict.Failures != nil {
			// The stamp is not to blame for a save that fails with today's too.
			if _, today, err := g.tryLoad(ctx, c); err != nil || brokeDown(today) {
				return all, cmp.Or(err, outcome)
			}
		}
		if g.traits(c.Version).Engine.IgnoresStamp && g.Current.Schema.Inferred {
			// The stamp is only a guess from a property's name.
			for i := range verdict.Failures {
				verdict.Failures[i].Severity = Warning
			}
		}
		if all.Failures == nil {
			all.Save = verdict.Save
		}
		all, outcome = all.with(verdict.Failures...), nil
	}
	return all, outcome
}

var number = regexp.MustCompile(`[0-9]+`)

// laterThan returns the stamp of a later version, or nothing for a stamp that is neither a number nor text.
func laterThan(stamp schema.Value) schema.Value {
	if n, ok := stamp.Int(); ok {
		return schema.Int(n + 1)
	}
	if f, ok := stamp.Float(); ok {
		return schema.Float(f + 1)
	}
	text := stamp.Text()
	at := number.FindStringIndex(text)
	switch {
	case text == "":
		return schema.Value{}
	case at == nil:
		return schema.String(text + "2")
	}
	n, _ := strconv.Atoi(text[at[0]:at[1]])
	return schema.String(fmt.Sprintf("%s%0*d%s", text[:at[0]], at[1]-at[0], n+1, text[at[1]:]))
}
