package oracles

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A gap is one place at which two looks at a game differ.
type gap struct {
	// place is the same for that place in any two looks. It is the path, unless that is an opaque save's or an object's.
	place, path string
	// name, expected and actual are for the finding.
	name, expected, actual string
	// pointer is set for a place in the state, and parts for one in an opaque save.
	pointer string
	parts   []string
}

// everywhere is the place of a gap that stands for too many to list.
const everywhere = "*"

// gaps compares states where the game shows them, and else saves.
func (g *Game) gaps(a, b target.Result) []gap {
	if !a.State.Exists() || !b.State.Exists() {
		return g.gapsInSaves(a.Saved, b.Saved)
	}
	var found []gap
	declared, undeclared := g.differences(a.State, b.State)
	for _, d := range append(declared, undeclared...) {
		if d.Field == nil || !d.Field.Type.Const.Exists() { // a new game need not hold its stamp
			found = append(found, gap{
				place: d.Pattern, path: d.Pattern, pointer: d.Path,
				name: subject(d), expected: show(d.Path, d.Expected), actual: show(d.Path, d.Actual),
			})
		}
	}
	return append(found, gapsInObjects(objectList(a.Objects).saved(), objectList(b.Objects).saved())...)
}

func gapsInObjects(wanted, got objectList) (found []gap) {
	for _, o := range slices.Concat(wanted, got) {
		a, _ := wanted.find(o.ID)
		b, _ := got.find(o.ID)
		for _, field := range differingFields(a.State, b.State) {
			found = append(found, gap{
				place: schema.Join("/objects", field), path: "/objects",
				name: strconv.Quote(o.ID), expected: showField(o.ID, a.State, field), actual: showField(o.ID, b.State, field),
			})
		}
	}
	return found
}

// gapsInSaves compares the words of a text, and else bytes, each by its position.
func (g *Game) gapsInSaves(a, b formats.Save) (found []gap) {
	const mostGaps = 512
	if a.Equal(b) {
		return nil
	}
	first, second := g.unwrapped(a), g.unwrapped(b)
	for _, name := range fileNames(a, b) {
		unit, split := "byte", bytesOf
		if isText(first[name]) && isText(second[name]) {
			unit, split = "word", wordsOf
		}
		x, y := split(first[name]), split(second[name])
		for i := range max(len(x), len(y)) {
			if partAt(x, i) == partAt(y, i) {
				continue
			}
			if len(found) == mostGaps {
				return append(found, gap{place: everywhere})
			}
			where := fmt.Sprintf("%s %d of %s", unit, i+1, cmp.Or(name, "the save"))
			found = append(found, gap{
				place: where, name: where, expected: around(x, i), actual: around(y, i), parts: []string{partAt(x, i), partAt(y, i)},
			})
		}
	}
	return found
}

func (g *Game) unwrapped(save formats.Save) map[string][]byte {
	_, format := g.Describe(g.Current.Label)
	files := map[string][]byte{}
	for _, file := range save.Files() {
		plain, err := formats.Plain(formats.DetectAmong(file.Data, limit.Of(format), registry.WrapperNames()...), file.Data)
		if err != nil {
			plain = file.Data
		}
		files[file.Name] = plain
	}
	return files
}

func fileNames(a, b formats.Save) (names []string) {
	for _, file := range slices.Concat(a.Files(), b.Files()) {
		names = append(names, file.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var word = regexp.MustCompile(`[\pL\pN_.+-]+|\S`)

func isText(data []byte) bool { return utf8.Valid(data) && !bytes.Contains(data, []byte{0}) }

func wordsOf(text []byte) []string { return word.FindAllString(string(text), -1) }

func bytesOf(data []byte) []string {
	const digits = "0123456789abcdef"
	parts := make([]string, len(data))
	for i, b := range data {
		parts[i] = digits[b>>4:][:1] + digits[b&15:][:1]
	}
	return parts
}

func partAt(parts []string, i int) string {
	if i < len(parts) {
		return parts[i]
	}
	return ""
}

// around shows a part with those before it, which often name it.
func around(parts []string, i int) string {
	const before, after = 4, 2
	if i >= len(parts) {
		return "the save has ended"
	}
	return schema.String(strings.Join(parts[max(0, i-before):min(len(parts), i+after)], " ")).Brief()
}

// isReordering reports whether gaps in opaque saves come only of the same parts in another order, as a hash map's may be.
func isReordering(gaps []gap) bool {
	surplus := map[string]int{}
	for _, each := range gaps {
		if each.parts == nil {
			return false
		}
		surplus[each.parts[0]]++
		surplus[each.parts[1]]--
	}
	for _, n := range surplus {
		if n != 0 {
			return false
		}
	}
	return true
}
