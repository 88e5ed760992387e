package samples

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/engine"
)

// ProjectFile is the file that makes a folder an AGS project.
const ProjectFile = "Game.agf"

// IsProject reports whether a folder holds a game's sources, and not only saves.
func IsProject(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, ProjectFile))
	return err == nil
}

// IsProjectOrSave reports whether a file among a game's sources is the project or a save.
func IsProjectOrSave(name string) bool {
	return strings.EqualFold(name, ProjectFile) || strings.HasPrefix(strings.ToLower(name), "agssave.")
}

// ForEngine returns the save as an engine's hooks take it.
func (s Save) ForEngine() engine.Save {
	plain, _ := formats.Plain(s.Format, s.Data) // it has been decoded
	return engine.Save{Path: s.Path, Data: plain, Value: s.Value}
}

// Side returns the saves that are single files as one version, for an engine's hooks.
func Side(label string, saves []Save) engine.Side {
	side := engine.Side{Label: label}
	for _, save := range saves {
		if save.Folder == nil && save.Value.Exists() {
			side.Saves = append(side.Saves, save.ForEngine())
		}
	}
	return side
}

// WhyOpaque says what saves with no values probably are, or which formats have values.
func (s *Set) WhyOpaque() string {
	if len(s.Saves) > 0 && Guess(s.Saves[0].Data) != "" {
		return Guess(s.Saves[0].Data)
	}
	return "diff reads schemas, and JSON, GVAS, Satisfactory and AGS saves, plain or in gzip, zlib or base64"
}

// Format returns that of most of the saves, or the opaque one if there are none.
func (s *Set) Format() formats.Format {
	if len(s.Saves) == 0 {
		return formats.Detect(nil)
	}
	return usualFormat(s.Saves)
}
