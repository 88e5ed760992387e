package corpus

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// fingerprint hashes what a schema file says, and not its comments, layout,
// quoting or encoding. Every frozen.json holds one, so it must never change.
func fingerprint(name string, data []byte) (string, error) {
	root, err := yamlfile.Parse(name, data)
	if err != nil {
		return "", err
	}
	return digest(appendCanonical(nil, root)), nil
}

// appendCanonical keeps the order of keys, which is the layout of a positional format.
func appendCanonical(dst []byte, node *yamlfile.Node) []byte {
	switch node.Kind {
	case yamlfile.Scalar:
		return fmt.Appendf(dst, "%d:%s", len(node.Text), node.Text)
	case yamlfile.Sequence:
		dst = append(dst, '[')
		for _, item := range node.Items {
			dst = appendCanonical(dst, item)
		}
		return append(dst, ']')
	case yamlfile.Mapping:
		dst = append(dst, '{')
		for _, entry := range node.Entries {
			dst = appendCanonical(appendCanonical(dst, entry.Key), entry.Value)
		}
		return append(dst, '}')
	default:
		return append(dst, '~')
	}
}
