package loadrules

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
)

// The newest save format of each release, which is also the newest that it loads.
const (
	formatLegacy = 8
	format350    = 12
	format351    = 13
	format360    = 3060041
	format361    = 3060130
	format362    = 3060200
	format363    = 3060300
)

var releases = []struct {
	name   string
	format int
}{{"3.6.3", format363}, {"3.6.2", format362}, {"3.6.1", format361}, {"3.6", format360}, {"3.5.1", format351}, {"3.5", format350}}

func formatOf(release string) int {
	for _, r := range releases {
		if slices.Compare(agsproject.ParseRelease(release), agsproject.ParseRelease(r.name)) >= 0 {
			return r.format
		}
	}
	return formatLegacy
}

// A loader is the release of the engine that restores the save.
type loader struct {
	release string
	format  int
}

// loaderFor prefers the release that the user names, then the one that wrote today's save. A project
// names only its editor, and its game runs on any later engine, so it is judged by the newest.
func loaderFor(now *game, named string) (loader, error) {
	switch {
	case named != "" && (formatOf(named) == formatLegacy || slices.Compare(agsproject.ParseRelease(named), agsproject.Release{3, 7}) >= 0):
		return loader{}, fmt.Errorf("--engine %s: give a release of AGS from 3.5.0 to 3.6.3", named)
	case named != "":
		return loader{named, formatOf(named)}, nil
	case now.project == nil:
		return loader{now.release, now.format}, nil
	}
	return loader{releases[0].name, releases[0].format}, nil
}
