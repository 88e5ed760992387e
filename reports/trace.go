package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Fate is what a load does with the value at a place.
type Fate string

// fates lists them as the manual does.
var fates = []Fate{kept, moved, "converted", "recomputed", lost, "unchecked"}

const (
	kept  Fate = "kept"
	moved Fate = "moved"
	lost  Fate = "lost"
)

// A Place is a pattern in a version's saves, with what today's loader does with it.
type Place struct {
	Path string `json:"path"`
	Fate Fate   `json:"fate"`
	// To is where a value that is moved or converted goes, and else "".
	To string `json:"to"`
	// Why says more of a place that is unchecked or recomputed, or whose loss is declared.
	Why string `json:"why,omitempty"`
}

// A Trace is the fate of every place of some versions.
type Trace struct {
	OK       bool            `json:"ok"`
	Versions []TracedVersion `json:"versions"`
}

// A TracedVersion is one version's part of a [Trace].
type TracedVersion struct {
	Kind    string  `json:"kind,omitempty"`
	Version string  `json:"version"`
	Loads   int     `json:"loads"`
	Places  []Place `json:"places"`
	// Note says why it has no places.
	Note string `json:"note,omitempty"`
}

// WriteText writes each version's places, folded by subtree.
func (t Trace) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	for _, v := range t.Versions {
		summary := joined("; ", joined(", ", each(sharesOf(v.Places), fateShare.String)...), v.Note, counted(v.Loads, "load"))
		p.paragraph(span{joined(" ", v.Kind, versionName(v.Version)), bold}, text("  "+summary))
		p.table("  ", each(folded(v.Places), func(s subtree) []span {
			return []span{{string(s.Fate), fateColors[s.Fate]}, text(s.Label()), text(s.Detail())}
		}))
	}
	return p.flush(w)
}

var fateColors = map[Fate]color{kept: faint, lost: red, "unchecked": yellow}

// A fateShare is how many of a version's places have one fate.
type fateShare struct {
	Fate  Fate
	Count int
	// Blocks is its length in a bar of about fifty. The page's policy allows no width to be set.
	Blocks int
}

func (s fateShare) String() string { return fmt.Sprint(s.Count, " ", s.Fate) }

func sharesOf(places []Place) (shares []fateShare) {
	for _, fate := range fates {
		if n := len(those(places, func(p Place) bool { return p.Fate == fate })); n > 0 {
			shares = append(shares, fateShare{fate, n, max(1, 50*n/len(places))})
		}
	}
	return shares
}

// A subtree is some places that fare alike, under the path that they share.
type subtree struct {
	Place
	Count int
	// isRest means that other places under the path fare otherwise, and are listed apart.
	isRest bool
}

// Label is the subtree's path.
func (s subtree) Label() string {
	if s.isRest {
		return "the rest"
	}
	return s.Path + when(s.Path == "", "the whole save")
}

// Detail says where the values go, how many places they are, and why.
func (s subtree) Detail() string {
	return joined("  ", when(s.To != "", "to "+s.To), when(s.Count > 1, "("+counted(s.Count, "place")+")"), s.Why)
}

// folded gives one line to each subtree whose places fare alike, and one to all that is kept beside them.
func folded(places []Place) []subtree {
	all := foldedBelow("", places)
	rest := subtree{Place: Place{Fate: kept}, isRest: true}
	others := those(all, func(s subtree) bool { return s.Fate != kept })
	for _, s := range those(all, func(s subtree) bool { return s.Fate == kept }) {
		rest.Count += s.Count
	}
	if len(all)-len(others) < 2 {
		return all
	}
	return append(others, rest)
}

func foldedBelow(path string, places []Place) (subtrees []subtree) {
	if len(places) == 0 {
		return nil
	}
	if len(places) == 1 {
		return []subtree{{Place: places[0], Count: 1}}
	}
	if whole := asSubtree(path, places[0]); !slices.ContainsFunc(places, func(p Place) bool { return asSubtree(path, p) != whole }) {
		return []subtree{{Place: whole, Count: len(places)}}
	}
	nextSegment := func(p Place) string {
		segment, _, _ := strings.Cut(strings.TrimPrefix(p.Path[len(path):], "/"), "/")
		return when(p.Path != path, "/"+segment)
	}
	for _, g := range grouped(places, nextSegment) {
		if g.key == "" {
			subtrees = append(subtrees, each(g.items, func(p Place) subtree { return subtree{Place: p, Count: 1} })...)
		} else {
			subtrees = append(subtrees, foldedBelow(path+g.key, g.items)...)
		}
	}
	return subtrees
}

// asSubtree returns what a place says of the subtree at a path: its fate, and where the subtree as a whole goes.
func asSubtree(path string, p Place) Place {
	p.To = strings.TrimSuffix(p.To, p.Path[len(path):])
	p.Path = path
	return p
}

// Shares and Subtrees are the version's trace, for the page.
func (v *row) Shares() []fateShare { return sharesOf(v.Places) }

// Subtrees returns the first of the version's places, folded.
func (v *row) Subtrees() []subtree {
	const most = 400
	all := folded(v.Places)
	return all[:min(len(all), most)]
}

// IsTraced reports whether any version has a trace.
func (d *document) IsTraced() bool {
	return slices.ContainsFunc(d.Versions, func(v Version) bool { return len(v.Places) > 0 })
}
