package yaml

import (
	"bytes"
	"regexp"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/compatcheck/compatcheck/schema"
)

// Unity's files are not quite YAML: the handle !u! is declared once for all documents, and a header may end in "stripped".
const (
	unityDirectives = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
	localUnityTag   = "!unity3d/"
)

var (
	unityHeader = regexp.MustCompile(`(?m)^--- !u!(\d+)( &[\w-]+)?(?: (stripped))?`)
	unityClass  = regexp.MustCompile(`^!u!\d+(?: stripped)?$`)
	localClass  = regexp.MustCompile(`^` + localUnityTag + `(\d+)/(stripped)?$`)
)

// withLocalUnityTags gives Unity's headers tags that need no directive.
func withLocalUnityTags(data []byte) []byte {
	if !bytes.Contains(data, []byte("--- !u!")) {
		return data
	}
	return unityHeader.ReplaceAll(data, []byte("--- "+localUnityTag+"$1/$3$2"))
}

// unityTag undoes that for one tag, and leaves any other as it is.
func unityTag(tag string) string {
	if parts := localClass.FindStringSubmatch(tag); parts != nil {
		return strings.TrimSpace("!u!" + parts[1] + " " + parts[2])
	}
	return tag
}

func isUnityDocument(v schema.Value) bool { return unityClass.MatchString(v.Get(typeKey).Text()) }

// takeUnityHeader moves a document's tag and anchor into its first line.
func takeUnityHeader(n *goyaml.Node) string {
	class, isStripped := strings.CutSuffix(n.Tag, " stripped")
	header := "--- " + class
	if n.Anchor != "" {
		header += " &" + n.Anchor
	}
	if isStripped {
		header += " stripped"
	}
	n.Tag, n.Anchor = "", ""
	n.Style &^= goyaml.TaggedStyle
	return header + "\n"
}
