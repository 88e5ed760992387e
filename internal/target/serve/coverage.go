package serve

import (
	"context"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
)

const (
	verbCoverage = "coverage"
	// coverageVariable is set only for the processes that are asked for coverage, so that the others lose no speed.
	coverageVariable = "COMPATCHECK_COVERAGE"
)

// askCoverage returns what ran since it was last asked for, or nothing if the game has died.
func (c *conversation) askCoverage(request *message) (*message, error) {
	if !c.worker.Usable() {
		return &message{}, nil
	}
	// The adapter's work, such as reading a source map, is not held to the time of a load.
	a, err := c.worker.ask(c.ctx, request, c.Startup)
	if err == nil && a.status != target.Loaded {
		err = fmt.Errorf("the adapter cannot say what ran: %s", a.reason)
	}
	return a.message, err
}

func (c *conversation) points() ([]uint64, error) {
	reply, err := c.askCoverage(&message{verb: verbCoverage})
	if err != nil {
		return nil, err
	}
	var points []uint64
	hash := fnv.New64a()
	for point := range strings.Lines(reply.text("points")) {
		hash.Reset()
		_, _ = hash.Write([]byte(strings.TrimSuffix(point, "\n")))
		points = append(points, hash.Sum64())
	}
	return points, nil
}

// LinesRun asks after each save, so that what a new game runs is left out.
func (t *Target) LinesRun(ctx context.Context, saves []formats.Save) (files []coverage.File, err error) {
	for _, save := range saves {
		err = t.counting.With(ctx, false, func(w *worker) error {
			ran, err := (&conversation{Target: t, ctx: ctx, worker: w}).linesOfLoad(save)
			files = append(files, ran...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (c *conversation) linesOfLoad(save formats.Save) ([]coverage.File, error) {
	if err := c.startGame(); err != nil {
		return nil, err
	}
	if _, err := c.askCoverage(&message{verb: verbCoverage}); err != nil {
		return nil, err
	}
	load := &message{verb: verbResave}
	if c.hello.can("load") {
		load.verb = "load"
	}
	if _, err := c.ask(withSave(load, save)); err != nil {
		return nil, err
	}
	reply, err := c.askCoverage((&message{verb: verbCoverage}).add("lines", nil))
	if err != nil {
		return nil, err
	}
	if reply.has("program") {
		return c.compiledFiles(reply)
	}
	return reply.sourceFiles()
}

// compiledFiles reads the reply of an adapter that leaves it to us to find the lines.
func (t *Target) compiledFiles(reply *message) (files []coverage.File, err error) {
	programs, lists := reply.texts("program"), reply.texts("offsets")
	if len(programs) != len(lists) {
		return nil, fmt.Errorf("the reply to coverage has %d program fields and %d offsets fields; it needs one of each for a program", len(programs), len(lists))
	}
	for i, program := range programs {
		var offsets []uint64
		for word := range strings.FieldsSeq(lists[i]) {
			offset, err := strconv.ParseUint(word, 10, 64)
			if err != nil {
				return nil, fmt.Errorf("in the field offsets of the reply to coverage, %.40q is not an offset", word)
			}
			offsets = append(offsets, offset)
		}
		ran, err := t.programs.Lines(program, t.Dir, offsets)
		if err != nil {
			return nil, err
		}
		files = append(files, ran...)
	}
	return files, nil
}

// sourceFiles reads each file field, with the fields that follow it.
func (m *message) sourceFiles() (files []coverage.File, err error) {
	for _, f := range m.fields {
		if f.name == "file" {
			files = append(files, coverage.File{Path: string(f.data)})
		}
		if files == nil {
			continue
		}
		switch file := &files[len(files)-1]; f.name {
		case "code":
			file.Code, err = lineNumbers(string(f.data))
		case "ran":
			file.Ran, err = lineNumbers(string(f.data))
		case "functions":
			file.Functions, err = functions(string(f.data))
		}
		if err != nil {
			return nil, fmt.Errorf("in the field %s of the reply to coverage, %w", f.name, err)
		}
	}
	return files, nil
}

func lineNumbers(text string) (lines []int, err error) {
	for word := range strings.FieldsSeq(text) {
		line, err := strconv.Atoi(word)
		if err != nil || line < 1 {
			return nil, fmt.Errorf("%.40q is not the number of a line", word)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func functions(text string) (all []coverage.Function, err error) {
	for line := range strings.Lines(text) {
		first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		last, name, _ := strings.Cut(rest, " ")
		span, err := lineNumbers(first + " " + last)
		if err != nil || len(span) != 2 {
			return nil, fmt.Errorf("%.40q is not FIRST LAST NAME", line)
		}
		all = append(all, coverage.Function{Name: name, First: span[0], Last: span[1]})
	}
	return all, nil
}
