package oracles

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// Newer checks that a current save with a later version's stamp is refused. A build
// that takes one cannot know what it holds, and drops that on the next save.
func Newer(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if g.Stamp == "" || c.Version != g.Current.Label {
		return Verdict{}, ErrNotApplicable
	}
	stamp := laterThan(c.Value.At(g.Stamp))
	if !stamp.Exists() {
		return Verdict{}, ErrNotApplicable
	}
	c.Value, c.Save = c.Value.WithAt(g.Stamp, stamp), nil
	if _, err := g.Encode(c); err != nil {
		return Verdict{}, ErrNotApplicable // the stamp's field has no room for a later one
	}
	return g.mustRefuse(ctx, c, Finding{
		Rule: "hostile/newer-version", Path: g.Stamp, Saved: show(g.Stamp, stamp),
		Fix: "refuse a save whose version is above the build's own",
	}, fmt.Sprintf("a save from a later version (%s), whose new values it would drop", stamp.Brief()))
}

var firstNumber = regexp.MustCompile(`[0-9]+`)

func laterThan(stamp schema.Value) schema.Value {
	if n, ok := stamp.Int(); ok {
		return schema.Int(n + 1)
	}
	if f, ok := stamp.Float(); ok {
		return schema.Float(f + 1)
	}
	text := stamp.Text()
	at := firstNumber.FindStringIndex(text)
	if at == nil {
		if text == "" {
			return schema.Value{}
		}
		return schema.String(text + "2")
	}
	n, _ := strconv.Atoi(text[at[0]:at[1]])
	return schema.String(fmt.Sprintf("%s%0*d%s", text[:at[0]], at[1]-at[0], n+1, text[at[1]:]))
}
