package reports

import "io"

// A Fetch says what a clone was given, and what it is still without.
type Fetch struct {
	OK bool `json:"ok"`
	// Refs are the other commits that it was given the same of.
	Refs    []string `json:"refs"`
	Fetched Assets   `json:"fetched"`
	LeftOut Assets   `json:"leftOut"`
}

// Assets are the parts of a repository that a plain clone lacks.
type Assets struct {
	Submodules []string `json:"submodules"`
	LFSFiles   int      `json:"lfsFiles"`
}

// String is "" if there are none.
func (a Assets) String() string {
	submodules := "the submodule" + when(len(a.Submodules) > 1, "s") + " " + someOf(8, a.Submodules)
	return joined(", and ", counted(a.LFSFiles, "LFS file"), when(len(a.Submodules) > 0, submodules))
}

// WriteText writes a line for each part that has something to say.
func (f Fetch) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	fetched, leftOut := f.Fetched.String(), f.LeftOut.String()
	p.paragraph(text(joined(" ",
		when(fetched == "", "The checks need no LFS file and no submodule."), when(fetched != "", "Fetched "+fetched+"."),
		when(len(f.Refs) > 0, "Also ready: "+listed(f.Refs...)+"."),
	)))
	if leftOut != "" {
		p.paragraph(text("Left out " + leftOut + ". If the game needs any of that, list it in `target.needs`."))
	}
	return p.flush(w)
}
