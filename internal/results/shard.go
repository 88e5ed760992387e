package results

import (
	"fmt"
	"strconv"
	"strings"
)

// Strands is how many independent searches a run of fixed size is made of. A shard takes whole ones.
const Strands = 64

// A Shard is one part of a run, counted from 1.
type Shard struct{ Index, Count int }

// ParseShard reads I/N. Empty text is the whole run.
func ParseShard(text string) (Shard, error) {
	if text == "" {
		return Shard{1, 1}, nil
	}
	before, after, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(before)
	count, _ := strconv.Atoi(after)
	if index < 1 || index > count || count > Strands {
		return Shard{}, fmt.Errorf("%q is no shard: write I/N, such as 1/4, with I from 1 to N and N at most %d", text, Strands)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Nth returns the number, in the whole run, of the nth thing that falls to this shard.
func (s Shard) Nth(n int) int { return n*s.Count + s.Index - 1 }
