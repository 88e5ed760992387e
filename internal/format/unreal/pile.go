package unreal

// A pile gathers the parts of nested values on a stack, and moves each finished
// run into a slab. So no allocation trusts a count, and few are made.
type pile[T any] struct {
	stack    []T
	slab     []T
	slabSize int
}

func (p *pile[T]) mark() int   { return len(p.stack) }
func (p *pile[T]) push(part T) { p.stack = append(p.stack, part) }

// since takes off the stack all that was pushed since the mark.
func (p *pile[T]) since(mark int) []T {
	run := p.keep(p.stack[mark:])
	p.stack = p.stack[:mark]
	return run
}

func (p *pile[T]) keep(run []T) []T {
	kept := p.reserve(len(run))
	copy(kept, run)
	return kept
}

// reserve returns room for a run, to be filled in place. Its length must not come from the data.
func (p *pile[T]) reserve(n int) []T {
	const smallestSlab, largestSlab = 64, 8192
	if n > len(p.slab) {
		p.slabSize = min(max(2*p.slabSize, smallestSlab), largestSlab)
		if n > p.slabSize/8 {
			return make([]T, n)
		}
		p.slab = make([]T, p.slabSize)
	}
	run := p.slab[:n:n]
	p.slab = p.slab[n:]
	return run
}
