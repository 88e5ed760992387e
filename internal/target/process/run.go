package process

import (
	"fmt"
	"math/rand/v2"
)

// A run is the life of one compatcheck process. Its number is on every process
// and temporary folder that it makes, so that the reaper can find what it left.
type run uint64

var thisRun = run(1<<47 | rand.Uint64N(1<<47))

// variablePrefix starts the name of a variable that each of the run's trees inherits.
func (r run) variablePrefix() string { return fmt.Sprintf("COMPATCHECK_TREE_%X_", uint64(r)) }

func (r run) folderPrefix() string { return fmt.Sprintf("compatcheck-%x-", uint64(r)) }
