package ini

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "ini".
var Definition = format.Definition{
	Name: "ini", Title: "INI", Extension: ".ini", Text: true, ByName: true, HasWires: true, MayPassFor: "toml",
	New:        func(limits limit.Limits) format.Codec { return codec{limits: limits} },
	MostValues: 2_000_000,
	Unify:      unify,
	Damage:     format.Damage{Flaws: flaws, Pad: flaw.PadWithLines},
}

// The wires of a root whose lines are not "key=value".
var (
	spaced     = format.NewWire("spaced")
	colons     = format.NewWire("colons")
	properties = format.NewWire("properties")
)

type codec struct {
	limits  limit.Limits
	hasCRLF bool
}

// Like keeps a sample's line breaks.
func (c codec) Like(sample []byte) format.Codec {
	c.hasCRLF = bytes.Contains(sample, []byte("\r\n"))
	return c
}

var (
	plainSection = regexp.MustCompile(`^[^\[\]="{},]+(?: "[^"]*")?$`)
	plainKey     = regexp.MustCompile(`^[\pL\d_+$@!.-][\pL\d_./\\\[\]()-]*$`)
	keyInSection = regexp.MustCompile(`^[^\s"{}<>,]+(?: [^\s"{}<>,]+){0,3}$`)
)

// Sniff wants every line to be sound, but for one that follows many, and names that are unlike prose.
func (c codec) Sniff(data []byte) bool {
	const enough, manyEntries = 64 << 10, 8
	head := data[:min(len(data), enough)]
	if bytes.ContainsFunc(head, textfile.IsControl) {
		return false
	}
	sections, wire, err := parse(head, false)
	entries, withEquals := 0, 0
	for _, s := range sections[1:] {
		if !plainSection.MatchString(s.name) || slices.ContainsFunc(s.entries, func(e entry) bool { return !keyInSection.MatchString(e.key) }) {
			return false
		}
		for _, e := range s.entries {
			entries++
			if e.hasEquals || !strings.ContainsAny(e.key+e.text, " \n") {
				withEquals++
			}
		}
	}
	loose := sections[0].entries
	switch {
	case err != nil && entries+len(loose) < manyEntries:
		return false
	case wire == properties:
		return len(loose) > 0
	case len(sections) > 1 && len(loose) == 0:
		return 2*withEquals > entries // notes have headings and colons too
	}
	return areSettings(loose) && (err == nil || len(head) < len(data) || entries > 0)
}

// areSettings tells lines with no section above them from a log, from YAML and from base64 with its padding.
func areSettings(entries []entry) bool {
	keys, hasValue := map[string]bool{}, false
	for _, e := range entries {
		if !plainKey.MatchString(e.key) || !e.hasEquals || strings.Contains(e.text, "\n") {
			return false
		}
		keys[e.key] = true
		hasValue = hasValue || (e.text != "" && e.text[0] != '=')
	}
	return hasValue && 2*len(keys) > len(entries)
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if err := c.limits.CheckPieces(data, "\n"); err != nil {
		return schema.Value{}, err
	}
	sections, wire, err := parse(data, root != nil && root.Wire == properties.String())
	if err != nil {
		return schema.Value{}, err
	}
	members := membersOf(sections[0], wire)
	for _, s := range sections[1:] {
		members = append(members, schema.Member{Key: s.name, Value: gathered(membersOf(s, wire))})
	}
	v := wire.On(gathered(members))
	if err := c.limits.CheckNesting(0, depthOf(v)); err != nil {
		return schema.Value{}, err
	}
	return unstated.WithNulls(format.Rebuilt(v, root, conform), root), nil
}

func depthOf(v schema.Value) (depth int) {
	if !v.IsContainer() {
		return 0
	}
	for _, item := range v.Items() {
		depth = max(depth, depthOf(item))
	}
	for _, m := range v.Members() {
		depth = max(depth, depthOf(m.Value))
	}
	return depth + 1
}

func (c codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	text, err := write(unstated.WithoutNulls(v, root))
	if c.hasCRLF {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, err
}

func flaws(text []byte, _, _ int) []format.Flaw {
	with := func(name, what, line string) format.Flaw {
		return format.Flaw{Name: name, What: "with " + what, Make: func() []byte { return slices.Concat(text, []byte("\n"+line+"\n")) }}
	}
	return []format.Flaw{
		flaw.Blank,
		with("open-section", "a section's name that is not closed", "["+format.UnknownKey),
		with("no-value", "a key that has no value", format.UnknownKey),
		with("open-quote", "a quote that is not closed", format.UnknownKey+`="`),
		with("long-line", "a line of 100,000 characters", format.UnknownKey+"="+strings.Repeat("a", 100_000)),
		with("self-reference", "a value that names itself", format.UnknownKey+"=%("+format.UnknownKey+")s${"+format.UnknownKey+"}"),
	}
}
