package oracles_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A script is a game that has only real saves, and no schema.
type script func(schema.Value) schema.Value

func (script) Abilities() target.Abilities { return target.Abilities{} }
func (script) Close() error                { return nil }

func (s script) Run(_ context.Context, request target.Request) (target.Outcome, error) {
	return target.Outcome{Status: target.Loaded, Saved: file(s(value(string(request.Save.Data()))).String())}, nil
}

var samples = files{
	"compatcheck.yaml":      "versions: [1, 2]\nformat: json\ntarget: {resave: [game, '{in}', '{out}']}\n",
	"compat/1/saves/a.json": `{"version":1,"gold":40,"name":"Ann","at":[1,2]}`,
	"compat/2/saves/a.json": `{"version":2,"gold":9,"name":"Bo","at":{"x":3,"y":4}}`,
}

func upgraded(v schema.Value) schema.Value {
	if at := v.Get("at").Items(); len(at) == 2 && v.Get("version").Equal(schema.Int(1)) {
		v = v.With("at", schema.Object(schema.Member{Key: "x", Value: at[0]}, schema.Member{Key: "y", Value: at[1]}))
	}
	return v.With("version", schema.Int(2))
}

// traced checks a script against the record of the sound one.
func traced(s script, isRecorded bool) check {
	return func(t *testing.T) []finding.Finding {
		samples.writeAnew(t)
		options := run.Options{Seed: 1, Jobs: 1, Only: []string{"roundtrip", "forward"}}
		if isRecorded {
			sound := review.Review{Kinds: project.Kinds{onDisk{game: script(upgraded)}.open(t)}, Options: options}
			require.NoError(t, sound.Record(t.Context()))
		}
		result, err := gate.Check(t.Context(), onDisk{game: s}.open(t), options)
		require.NoError(t, err)
		return result.Findings
	}
}

// inVersion has the script make a mistake in one member of the saves of a version, and of those before it.
func inVersion(version int64, rule finding.Rule, key string, mistake script) pair {
	buggy := func(v schema.Value) schema.Value {
		if saved, _ := v.Get("version").Int(); saved <= version {
			return upgraded(v).With(key, mistake(v.Get(key)))
		}
		return upgraded(v)
	}
	isRecorded := rule.Fault() == finding.Changed
	return pair{rule, "/" + key, traced(buggy, isRecorded), traced(upgraded, isRecorded)}
}

func wrapped(v schema.Value) schema.Value {
	n, _ := v.Int()
	return schema.Int(int64(int16(n)))
}

func bounded(v schema.Value) schema.Value {
	n, _ := v.Int()
	return schema.Int(min(n, 999))
}

func trimmed(v schema.Value) schema.Value { return schema.String(strings.TrimSpace(v.Text())) }

var _ = register(
	inVersion(2, finding.RoundTrip.Rule(finding.Corrupted), "gold", wrapped),
	inVersion(1, finding.Forward.Rule(finding.Corrupted), "gold", wrapped),
	inVersion(2, finding.RoundTrip.Rule(finding.Trimmed), "name", trimmed),
	inVersion(1, finding.Forward.Rule(finding.Trimmed), "name", trimmed),
	inVersion(2, finding.RoundTrip.Rule(finding.Changed), "gold", bounded),
	inVersion(1, finding.Forward.Rule(finding.Changed), "gold", bounded),
	inVersion(1, finding.ForwardShape, "at", func(v schema.Value) schema.Value { return v }),
)
