package process

import (
	"bytes"
	"fmt"
	"os"
)

// HighWater returns a gauge of the most memory that each of the processes now in the tree has ever held, added up.
// It shows a blow-up that was over too soon for [Tree.Watch].
func (t *Tree) HighWater() func() int64 {
	members := t.family.living()
	return func() (total int64) {
		for pid := range members {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			_, line, _ := bytes.Cut(status, []byte("VmHWM:"))
			var kilobytes int64
			_, _ = fmt.Sscan(string(line[:min(len(line), 32)]), &kilobytes)
			total += kilobytes << 10
		}
		return total
	}
}
