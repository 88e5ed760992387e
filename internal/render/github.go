package render

import (
	"bytes"
	"fmt"
	"strings"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes a workflow command for each finding. Errors come first, as GitHub shows only a step's first ten of each level.
func (r *Report) writeGitHub(out *bytes.Buffer) {
	fmt.Fprintf(out, "::notice title=Save compatibility::%s\n", commandData.Replace(safe(r.Answer())))
	if r.isIncomplete() {
		fmt.Fprintf(out, "::error title=The run is incomplete::%s\n", commandData.Replace(safeLines(r.Incomplete)))
	}
	for _, e := range inState(r.Entries, isError, isWarning, isNote) {
		file, line := r.place(e)
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n",
			strings.Replace(string(e.State), "note", "notice", 1),
			when(file != "", fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(safe(file)), line)),
			commandProperty.Replace(short(e.Title(), 200)),
			commandData.Replace(strings.Join(e.plainLines(), "\n")),
		)
	}
}
