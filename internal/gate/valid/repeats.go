package valid

import "sync"

// claims lets only the first of several equal cases run, whichever worker gets to its own first.
type claims struct {
	mutex sync.Mutex
	first map[uint64]int // the lowest index, by the hash of the value
}

// isRepeat notes that a case has this hash, and reports whether an earlier one does too.
func (c *claims) isRepeat(hash uint64, index int) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if first, claimed := c.first[hash]; claimed && first < index {
		return true
	}
	if c.first == nil {
		c.first = map[uint64]int{}
	}
	c.first[hash] = index
	return false
}
