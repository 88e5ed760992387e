// Package lineends keeps git from converting the saves in a history, as it does by default on Windows.
package lineends

// File goes in the history's folder, and holds Attributes.
const (
	File       = ".gitattributes"
	Attributes = `# Written by compatcheck: git must not convert the line ends of saves.
*/saves/** -text
findings/*/input* -text
findings/*/before* -text
findings/*/start* -text
findings/*/input/** -text
findings/*/before/** -text
findings/*/start/** -text
`
)
