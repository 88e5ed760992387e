package freeze

import (
	"fmt"
	"io"
	"path"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// Frozen says what a freeze did.
type Frozen struct {
	ResultFormat int               `json:"resultFormat"`
	OK           bool              `json:"ok"`
	Kind         string            `json:"kind,omitempty"`
	Version      string            `json:"version"`
	Status       string            `json:"status"`
	Folder       string            `json:"folder"`
	Saves        int               `json:"saves"`
	Findings     []finding.Finding `json:"findings"`
	// IsNew means that the version was started from the saves of the one before.
	IsNew bool `json:"new,omitempty"`
	// Content means that today's catalogues were recorded as a new release.
	Content bool `json:"content,omitempty"`
	// Identities means that today's GUIDs, save slots, ids or constants were added to the frozen schema.
	Identities bool `json:"identities,omitempty"`
	// Kinds has a result for each kind of save, in a project that has kinds.
	Kinds []*Frozen `json:"kinds,omitempty"`

	check *reports.Result
}

// The statuses of a freeze.
const (
	newlyFrozen   = "frozen"
	alreadyFrozen = "already-frozen"
	amended       = "amended"
	refused       = "refused"
)

func newFrozen(p *project.Project, v *project.Version, status string) *Frozen {
	return &Frozen{ResultFormat: 1, OK: true, Kind: p.Config.Kind, Version: v.Label, Status: status, Folder: p.InHistory(v.Label)}
}

// Check returns the result that the text of a refused freeze is written from.
func (f *Frozen) Check() *reports.Result { return f.check }

// WriteText writes what was frozen, or the findings that stopped it.
func (f *Frozen) WriteText(w io.Writer, style reports.Style) error {
	if !f.OK {
		if err := f.check.WriteText(w, style); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, f.summary())
	return err
}

func (f *Frozen) summary() string {
	var text string
	for _, kind := range f.Kinds {
		text += kind.Kind + ": " + kind.summary()
	}
	switch {
	case f.Kinds != nil:
		return text
	case !f.OK:
		return fmt.Sprintf("Version %s was not frozen: mend the findings first, or accept them with `compatcheck check` and `compatcheck review`.\n", f.Version)
	case f.Status == amended:
		return fmt.Sprintf("Amended the schema of version %s in %s. Run `compatcheck check`, then commit that folder.\n", f.Version, f.Folder)
	case f.Status == alreadyFrozen && !f.Content && !f.Identities:
		return fmt.Sprintf("Version %s is already frozen, in %s. Nothing was changed.\n", f.Version, f.Folder)
	case f.Status == alreadyFrozen:
		text = fmt.Sprintf("Version %s is already frozen, in %s.\n", f.Version, f.Folder)
	case f.IsNew:
		text = fmt.Sprintf("Froze the new version %s in %s, from the saves that the game now writes. Run `compatcheck review`, and commit the result.\n", f.Version, f.Folder)
	case f.Saves == 0:
		text = fmt.Sprintf("Froze the schema of version %s in %s, with no saves written by the game. Commit that folder.\n", f.Version, f.Folder)
	default:
		text = fmt.Sprintf("Froze version %s in %s, with %d saves that the game wrote. Review that folder and commit it.\n", f.Version, f.Folder, f.Saves)
	}
	if f.Identities {
		text += fmt.Sprintf("Recorded today's identities and constants in %s. Commit that folder.\n", path.Join(f.Folder, "schema.yaml"))
	}
	if f.Content {
		text += fmt.Sprintf("Recorded today's catalogues in %s. Commit that file.\n", path.Join(path.Dir(f.Folder), "content.json"))
	}
	return text
}
