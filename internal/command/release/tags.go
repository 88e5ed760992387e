package release

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/label"
)

// Before returns the tag of the release before a tag's, or "" for the first.
func Before(ctx context.Context, dir, tag string) (string, error) {
	listing, err := git.Line(ctx, dir, "for-each-ref", "--sort=creatordate", "--format=%(refname:strip=2)", "refs/tags")
	if err != nil {
		return "", err
	}
	tags := strings.Fields(listing)
	if !slices.Contains(tags, tag) {
		return "", fmt.Errorf("git knows no tag %q", tag)
	}
	return before(tag, tags), nil
}

var (
	// numbered parts a tag into its series, such as "v" or "editor/", its number, and the rest.
	numbered = regexp.MustCompile(`^((?:.*/)?\D*)(\d+(?:\.\d+)*)(.*)$`)
	preview  = regexp.MustCompile(`(?i)^[-._]?(alpha|beta|rc|pre|dev|nightly|test|snapshot|[ab]\d)`)
)

// before is given all tags, the oldest first. It goes by their numbers, as a hotfix
// may be tagged after a later release, and on a branch that is never merged.
func before(tag string, tags []string) string {
	own := numbered.FindStringSubmatch(tag)
	if own == nil {
		if i := slices.Index(tags, tag); i > 0 {
			return tags[i-1]
		}
		return ""
	}
	var releases, previews []string
	for _, other := range tags {
		switch part := numbered.FindStringSubmatch(other); {
		case part == nil || part[1] != own[1] || compare(other, tag) >= 0:
		case preview.MatchString(part[3]):
			previews = append(previews, other)
		default:
			releases = append(releases, other)
		}
	}
	// Most players come from the last full release.
	for _, earlier := range [][]string{releases, previews} {
		if len(earlier) > 0 {
			return slices.MaxFunc(earlier, compare)
		}
	}
	return ""
}

// compare orders two numbered tags of one series. A preview comes before its release.
func compare(a, b string) int {
	x, y := numbered.FindStringSubmatch(a), numbered.FindStringSubmatch(b)
	switch isPreview := preview.MatchString(x[3]); {
	case x[2] != y[2]:
		return label.Compare(x[2], y[2])
	case isPreview == preview.MatchString(y[3]):
		return label.Compare(x[3], y[3])
	case isPreview:
		return -1
	}
	return 1
}
