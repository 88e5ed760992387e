// Package limit bounds what reading one save may cost, in every format.
//
// The limits hold for the whole process, because a format is a plain value that
// reaches its reader through histories, folders and wrappers with no settings.
package limit

import (
	"cmp"
	"sync"
)

// Limits bound a reader. A zero field is one that is not given.
type Limits struct {
	File     int // bytes of a file
	Inflated int // bytes after decompression
	Nesting  int // values inside each other
}

var defaults = Limits{File: 512 << 20, Inflated: 512 << 20, Nesting: 10_000}

var given struct {
	sync.RWMutex
	flags, configuration Limits
}

// Current returns the limits in force: a flag's, else the configuration's, else the default.
func Current() Limits {
	given.RLock()
	defer given.RUnlock()
	return given.flags.or(given.configuration).or(defaults)
}

func (l Limits) or(other Limits) Limits {
	return Limits{cmp.Or(l.File, other.File), cmp.Or(l.Inflated, other.Inflated), cmp.Or(l.Nesting, other.Nesting)}
}

// Configure sets the limits that a configuration gives.
func Configure(l Limits) {
	given.Lock()
	defer given.Unlock()
	given.configuration = l
}

// Override sets the limits that flags give.
func Override(l Limits) {
	given.Lock()
	defer given.Unlock()
	given.flags = l
}
