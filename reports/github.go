package reports

import (
	"bytes"
	"fmt"
	"strings"
)

var (
	commandNames    = map[state]string{isError: "error", isWarning: "warning", isNote: "notice"}
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes a workflow command for each finding. Errors come first, as GitHub shows only a step's first ten of each level.
func (d *document) writeGitHub(out *bytes.Buffer) {
	fmt.Fprintf(out, "::notice title=Save compatibility::%s\n", commandData.Replace(safe(d.Answer())))
	if d.isIncomplete() {
		fmt.Fprintf(out, "::error title=The run is incomplete::%s\n", commandData.Replace(safeLines(d.Incomplete)))
	}
	for _, e := range inState(d.Entries, isError, isWarning, isNote) {
		file, line := d.place(e)
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n",
			commandNames[e.State],
			when(file != "", fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(safe(file)), line)),
			commandProperty.Replace(short(e.Title(), 200)),
			commandData.Replace(strings.Join(e.plainLines(), "\n")),
		)
	}
}
