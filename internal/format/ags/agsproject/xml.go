package agsproject

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

const rootName = "AGSEditorDocument"

// Sniff reports whether data starts as a Game.agf.
func Sniff(data []byte) bool {
	const enough = 4096
	start, _ := textfile.UTF8(data[:min(len(data), enough)])
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) && bytes.Contains(start, []byte("<"+rootName))
}

// An element is part of an XML document. The methods take nil for one that is not there.
type element struct {
	name       string
	text       []byte
	attributes []xml.Attr
	children   []*element
	offset     int
}

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
	// .NET writes control characters in a way that XML 1.0 forbids.
	controlReference = regexp.MustCompile(`&#x(?:1?[0-9A-Fa-f]);`)
)

// asUTF8 obeys a byte-order mark, or else the declaration.
func asUTF8(data []byte) ([]byte, error) {
	text, err := textfile.UTF8(data)
	declared := declaredEncoding.FindSubmatchIndex(text)
	if err != nil || declared == nil || !bytes.Equal(text, data) {
		return text, err
	}
	name := string(text[declared[2]:declared[3]])
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, limit.Errorf(declared[2], "the encoding %q is unknown", name)
	}
	if strings.HasPrefix(strings.ToLower(name), "utf") {
		return text, nil // UTF-16 would not have matched, so the file was converted
	}
	return encoding.NewDecoder().Bytes(text)
}

func parseXML(data []byte, limits limit.Limits) (*element, error) {
	text, err := asUTF8(data)
	if err != nil {
		return nil, err
	}
	text = controlReference.ReplaceAllFunc(text, func(ref []byte) []byte { return bytes.Repeat([]byte(" "), len(ref)) })
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, converted io.Reader) (io.Reader, error) { return converted, nil }
	open := []*element{{}}
	for {
		offset, parent := int(decoder.InputOffset()), open[len(open)-1]
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return parent, nil
		}
		if err != nil {
			return nil, limit.Errorf(int(decoder.InputOffset()), "%w%s", err, mergeHint(text))
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := limits.CheckNesting(offset, len(open)); err != nil {
				return nil, err
			}
			child := &element{name: token.Name.Local, attributes: token.Attr, offset: offset}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text = append(parent.text, token...)
			}
		}
	}
}

func mergeHint(text []byte) string {
	if bytes.Contains(text, []byte("\n<<<<<<< ")) {
		return "; the file has an unresolved merge conflict"
	}
	return ""
}

func (e *element) parts() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

// child returns the first with any of the names.
func (e *element) child(names ...string) *element {
	for _, name := range names {
		for _, c := range e.parts() {
			if c.name == name {
				return c
			}
		}
	}
	return nil
}

// field returns the text of a child, or of an attribute.
func (e *element) field(name string) string {
	if c := e.child(name); c != nil {
		return strings.TrimSpace(string(c.text))
	}
	for i := 0; e != nil && i < len(e.attributes); i++ {
		if e.attributes[i].Name.Local == name {
			return strings.TrimSpace(e.attributes[i].Value)
		}
	}
	return ""
}

// all returns the outermost descendants of that name. Those of subfolders come before a folder's own.
func (e *element) all(name string) []*element {
	var first, then []*element
	for _, c := range e.parts() {
		switch c.name {
		case name:
			then = append(then, c)
		case "SubFolders":
			first = append(first, c.all(name)...)
		default:
			then = append(then, c.all(name)...)
		}
	}
	return append(first, then...)
}

// writeContent writes all that an element says but its place among its kind.
func (e *element) writeContent(w io.Writer) {
	if e.name == "ID" || e.name == "ZOrder" {
		return
	}
	_, _ = fmt.Fprintf(w, "<%s>%s", e.name, bytes.TrimSpace(e.text))
	for _, c := range e.children {
		c.writeContent(w)
	}
}
