package savekit

import (
	"strconv"
	"strings"
)

// A path leads to a value in a save.
type path []step

// A step is to a list's item or, if index is negative, to an object's member.
type step struct {
	name  string
	index int
}

func toMember(name string) step { return step{name: name, index: -1} }

func toItem(index int) step { return step{index: index} }

func (p *path) push(s step) { *p = append(*p, s) }

// popUnless keeps the last step after a failure, so that the path ends at the value to blame.
func (p *path) popUnless(err error) error {
	if err == nil {
		*p = (*p)[:len(*p)-1]
	}
	return err
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// String gives a JSON pointer.
func (p path) String() string {
	text := make([]byte, 0, 128)
	for _, s := range p {
		text = append(text, '/')
		if s.index < 0 {
			text = append(text, pointerEscapes.Replace(s.name)...)
		} else {
			text = strconv.AppendInt(text, int64(s.index), 10)
		}
	}
	return string(text)
}
