package yaml

import (
	"bytes"
	"regexp"
	"strings"

	goyaml "go.yaml.in/yaml/v3"
)

var (
	firstLine = regexp.MustCompile(`^(?:\s*#.*\n)*\s*(?:%YAML |---\s|!\S+\s|&\w+\s|- |[^\s{\[<][^\n]*:\s)`)
	fieldName = regexp.MustCompile(`^[\pL\d_:$@<][\pL\d_.:/<-]*$`)
)

// Sniff wants data, because most prose is valid YAML too. A file's last line may be cut off, or lie past its head.
func (codec) Sniff(data []byte) bool {
	const enough = 64 << 10
	head := data[:min(len(data), enough)]
	if !firstLine.Match(head[:min(len(head), enough/8)]) {
		return false
	}
	roots, err := parse(head)
	least := 1
	if err != nil {
		const manyValues = 6
		roots, least = soundStart(head), manyValues
	}
	var t tally
	for _, root := range roots {
		if root.Kind == goyaml.ScalarNode && root.Value != "" {
			return false // such as the text below a page's front matter
		}
		t.count(root)
	}
	const manyNames = 4
	isTerse := 3*t.data >= t.words || (t.prose == 0 && t.names >= manyNames)
	return t.names > 0 && t.data >= least && t.data+t.names >= 2 && t.data > t.prose && isTerse
}

// soundStart parses as much of a damaged file as it can in a few tries.
func soundStart(head []byte) []*goyaml.Node {
	const tries = 6
	end := len(bytes.TrimRight(head, "\r\n"))
	for range tries {
		end = bytes.LastIndexByte(head[:end], '\n') + 1
		if roots, err := parse(head[:end]); err == nil {
			return roots
		}
		end /= 2
	}
	return nil
}

// A tally weighs what programs write against what people do.
type tally struct {
	names int // keys that could be a field's
	data  int // numbers, booleans, nested mappings, brackets and tags
	words int // short texts
	prose int // sentences, as keys or values
}

func (t *tally) count(n *goyaml.Node) {
	const shortText = 3 // words
	if n.Style&(goyaml.TaggedStyle|goyaml.FlowStyle) != 0 {
		t.data++
	}
	if n.Kind == goyaml.ScalarNode {
		switch words := len(strings.Fields(n.Value)); {
		case n.Style != 0 || words == 0:
		case words > shortText:
			t.prose++
		case n.Tag == "!!str":
			t.words++
		default:
			t.data++
		}
	}
	for i, child := range n.Content {
		switch isKey := n.Kind == goyaml.MappingNode && i%2 == 0; {
		case !isKey:
			if child.Kind == goyaml.MappingNode && n.Kind == goyaml.MappingNode {
				t.data++
			}
			t.count(child)
		case fieldName.MatchString(child.Value):
			t.names++
		case strings.Count(child.Value, " ") >= shortText:
			t.prose++
		}
	}
}
