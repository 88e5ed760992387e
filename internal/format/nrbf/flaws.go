package nrbf

import (
	"fmt"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
)

// spareID is above the ids of any real save.
const spareID = 1 << 30

// flaws adds records that the root does not refer to. BinaryFormatter builds them all the same.
func flaws(file []byte, maxSize, _ int) []format.Flaw {
	adding := func(write func(*writer)) func() []byte {
		return func() []byte {
			w := &writer{out: slices.Clone(file[:max(0, len(file)-1)])}
			write(w)
			return append(w.out, messageEnd)
		}
	}
	const levelSize, manyItems = 9, 1 << 26
	levels := format.Deepest / 10
	if maxSize > 0 {
		levels = max(1, min(levels, (maxSize-len(file))/levelSize-1)) // so that the size is not the reason
	}
	return []format.Flaw{
		{Name: "many-nulls", What: "with an array of 67 million nulls in 14 bytes", Make: adding(func(w *writer) {
			w.record(arraySingleObject, spareID, manyItems)
			w.record(objectNullMultiple, manyItems)
		})},
		{Name: "missing-object", What: "with a reference to an object that it does not have", Make: adding(func(w *writer) {
			w.record(arraySingleObject, spareID, 1)
			w.record(memberReference, math.MaxInt32)
		})},
		{Name: "missing-class", What: "with an object of a class that it does not describe", Make: adding(func(w *writer) {
			w.record(classWithID, spareID, math.MaxInt32)
		})},
		{Name: "deep-arrays", What: fmt.Sprintf("nested %d deep", levels), Depth: levels, Large: true, Make: adding(func(w *writer) {
			for level := range int32(levels) {
				w.record(arraySingleObject, spareID+level, 1)
			}
			w.record(objectNull)
		})},
	}
}
