package loadrules

import (
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// text stands in for the value, which for a large world runs to millions of lines.
func text(save engine.Save) string {
	var page strings.Builder
	page.WriteString(describeWorld(save.Value.Get("header")))
	c := takeCensus(save.Value)
	classesOf := map[string][]string{}
	for _, name := range largestFirst(c.classes, (*class).size) {
		cl := c.classes[name]
		classesOf[cl.mod] = append(classesOf[cl.mod], english.Sprintf("%s (%d)", shortName(name), cl.objects))
	}
	for _, mod := range largestFirst(c.mods, (*footprint).size) {
		if classes := classesOf[mod]; classes != nil {
			fmt.Fprintf(&page, "\n%s: %s\n  %s\n", mod, counted(len(classes), "class"), some(classes))
		}
	}
	page.WriteString("\nFor every object and property, add --output json.\n")
	return page.String()
}

func describeWorld(header schema.Value) string {
	const ticksASecond, secondsBefore1970 = 10_000_000, 62_135_596_800
	ticks, _ := header.Get("savedAtTicks").Int()
	savedAt := time.Unix(ticks/ticksASecond-secondsBefore1970, 0).UTC()
	return fmt.Sprintf("The session %q on the map %s, saved on %s after %s of play.\n", header.Get("sessionName").Text(),
		header.Get("mapName").Text(), savedAt.Format(time.DateOnly), time.Duration(number(header, "playSeconds"))*time.Second)
}
