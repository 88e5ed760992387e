// Package fuzz holds what a fuzzer varies, and turns it into changes of values and bytes.
package fuzz

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// An Input is one try. Go's fuzzer changes one argument at a time, and is poor at
// changing one byte of many, so each byte of the value in focus has an argument of its own.
type Input struct {
	// Plan is a byte for the way to make the case, one for what it starts from, and then whatever that way reads.
	Plan string
	// Focus chooses the value or the offset that changes, and a word to put there.
	Focus string
	// Lanes each stand for one byte there. An empty lane leaves its byte alone.
	Lanes [8]string
}

// Planned returns an input that changes nothing.
func Planned(way, base int, rest []byte) Input {
	return Input{Plan: string(append([]byte{byte(way), byte(base)}, rest...))}
}

// Parts is the reverse of [Planned].
func (in Input) Parts() (way, base int, rest string) {
	head := []byte{0, 0}
	n := copy(head, in.Plan)
	return int(head[0]), int(head[1]), in.Plan[n:]
}

// Dial reads text as a number, so that any change to it draws a new one evenly. Empty text is 0.
func Dial(text string) uint64 {
	if text == "" {
		return 0
	}
	h := fnv.New64a()
	_, _ = h.Write([]byte(text))
	const spread = 0x9e3779b97f4a7c15
	n := h.Sum64()
	n = (n ^ n>>29) * spread
	return n ^ n>>32
}

func (in *Input) fields() []*string {
	all := []*string{&in.Plan, &in.Focus}
	for i := range in.Lanes {
		all = append(all, &in.Lanes[i])
	}
	return all
}

// Arguments returns the input as testing.F.Add takes it.
func (in Input) Arguments() (all []any) {
	for _, field := range in.fields() {
		all = append(all, *field)
	}
	return all
}

const fileHeader = "go test fuzz v1\n"

// Marshal returns the input as a file of Go's fuzzing corpus.
func (in Input) Marshal() []byte {
	data := []byte(fileHeader)
	for _, field := range in.fields() {
		data = append(strconv.AppendQuote(append(data, "string("...), *field), ")\n"...)
	}
	return data
}

// Parse is the reverse of [Input.Marshal]. It ignores what follows the input.
func Parse(data []byte) (in Input, err error) {
	rest, found := strings.CutPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), fileHeader)
	if !found {
		return in, errors.New("it is not a fuzzer's input")
	}
	for i, field := range in.fields() {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if *field, err = strconv.Unquote(strings.TrimSuffix(strings.TrimPrefix(line, "string("), ")")); err != nil {
			return in, fmt.Errorf("line %d is not a string", i+2)
		}
	}
	return in, nil
}

// Digest returns a name for some bytes.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// Nudged changes one byte of the value in focus: one that is changed already, or the next. So coverage can climb through a magic value.
func (in Input) Nudged(rng *rand.Rand) Input {
	reach := in.Reach()
	lane := reach - rng.IntN(1+rng.IntN(reach+1))
	in.Lanes[min(lane, len(in.Lanes)-1)] = noise(rng, 2)
	return in
}

// Reach counts the lanes up to the last that is set.
func (in Input) Reach() int { return in.Change(nil).reach }

// IsNudged reports whether the input is another with just one lane changed.
func (in Input) IsNudged(from Input) bool {
	changed := 0
	for i, lane := range in.Lanes {
		if lane != from.Lanes[i] {
			changed++
		}
	}
	return changed == 1 && in.Plan == from.Plan && in.Focus == from.Focus
}

// Mutated returns an input near this one.
// With isText, the plan's rest is a file's bytes, and else it is a list of choices.
func (in Input) Mutated(rng *rand.Rand, isText bool) Input {
	way, base, rest := in.Parts()
	switch roll := rng.IntN(8); {
	case roll < 2:
		// The lowest bit of the dial is as likely 0 as 1, so half of these change every value at once.
		in.Focus, in.Lanes = noise(rng, 4), [8]string{}
		for i := range 1 + rng.IntN(4) {
			in.Lanes[i] = noise(rng, 2)
		}
	case roll < 3:
		in.Lanes[rng.IntN(1+rng.IntN(len(in.Lanes)))] = noise(rng, 2)
	case isText:
		in.Plan = Planned(way, base, spliced(rng, []byte(rest))).Plan
	case roll < 5 && len(rest) < 16:
		in.Plan += noise(rng, 2)
	default:
		in = Planned(way, base, []byte(noise(rng, 2<<rng.IntN(4))))
	}
	return in
}

func noise(rng *rand.Rand, n int) string {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return string(data)
}

// spliced puts noise, another part of the data, or nothing in the place of one part.
func spliced(rng *rand.Rand, data []byte) []byte {
	part := func() (from, to int) {
		from = rng.IntN(len(data) + 1)
		return from, min(len(data), from+rng.IntN(1<<rng.IntN(7)+1))
	}
	from, to := part()
	var put []byte
	switch rng.IntN(3) {
	case 0:
		put = []byte(noise(rng, 1+rng.IntN(4)))
	case 1:
		start, end := part()
		put = data[start:end]
	}
	return slices.Concat(data[:from], put, data[to:])
}
