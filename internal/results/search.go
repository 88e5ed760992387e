package results

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// A Merged is the stored results of several runs, joined into what one whole run would have given.
type Merged struct {
	*reports.Result
	Parts []Part
	// Origins gives, by its id, the part that each finding was taken from.
	Origins map[string]Part
}

// Merge reads and joins the shards of one gate or of one fuzzing run, or several fuzzing runs of no fixed size.
func Merge(paths []string) (*Merged, error) {
	parts, err := readParts(paths)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		switch {
		case part.Fuzz == nil && part.Shard == nil:
			return nil, fmt.Errorf("%s is not the result of a shard, or of a fuzzing run that finished: "+
				"write one with `compatcheck check --shard I/N --output json` or `compatcheck fuzz --output json`", part.Path)
		case (part.Shard == nil) != (parts[0].Shard == nil):
			return nil, fmt.Errorf("%s and %s are of a gate and a fuzzing run: merge each apart, or join them with `compatcheck report`", parts[0].Path, part.Path)
		}
	}
	if parts[0].Shard != nil {
		return mergeGate(parts)
	}
	return mergeSearch(parts)
}

func mergeSearch(parts []Part) (*Merged, error) {
	all, err := joinParts(parts)
	if err != nil {
		return nil, err
	}
	s := &Merged{Result: all, Parts: parts, Origins: map[string]Part{}}
	if s.Fuzz.Shards, err = distinctShards(parts); err != nil {
		return nil, err
	}
	fuzzerKey := func(f reports.Fuzzer) [2]string { return [2]string{f.Kind, f.Name} }
	s.Fuzz.Fuzzers = fold(nil, s.Fuzz.Fuzzers, fuzzerKey, func(sum *reports.Fuzzer, f reports.Fuzzer) {
		sum.Executions += f.Executions
		sum.Seconds += f.Seconds
	})
	s.Fuzz.AddUp()
	s.Fuzz.Corpus, s.Fuzz.Kept = "", 0 // each part has a corpus of its own
	s.chooseFindings()
	s.Settle()
	return s, nil
}

// distinctShards lists the parts' shards, and fails if their work cannot be added up.
func distinctShards(parts []Part) (shards []string, err error) {
	for _, part := range parts {
		if part.sizeOrSeedDiffers(parts[0]) {
			return nil, fmt.Errorf("%s is part of another run than the first result: its --cases or --seed differs", part.Path)
		}
		for _, shard := range part.Fuzz.Shards {
			if part.Fuzz.Cases > 0 && slices.Contains(shards, shard) {
				return nil, fmt.Errorf("%s holds shard %s, which an earlier result has too", part.Path, shard)
			}
			shards = append(shards, shard)
		}
	}
	return shards, nil
}

// chooseFindings takes each cause's finding from the part that met it first, as a whole run would.
func (s *Merged) chooseFindings() {
	type met struct {
		reports.Cause
		by Part
	}
	var every []met
	for _, part := range s.Parts {
		for _, cause := range part.Fuzz.Causes {
			every = append(every, met{cause, part})
		}
	}
	slices.SortStableFunc(every, func(a, b met) int { return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Key, b.Key)) })
	firsts := fold(nil, every, func(m met) string { return m.Key }, func(first *met, later met) {
		first.Versions = sortedSet(slices.Concat(first.Versions, later.Versions))
	})
	s.Findings, s.Fuzz.Causes, s.Saves = nil, nil, map[string]string{}
	for _, first := range firsts {
		s.Fuzz.Causes = append(s.Fuzz.Causes, first.Cause)
		s.takeFinding(first.Finding, first.by)
	}
	NoteOtherVersions(s.Findings, s.Fuzz.Causes)
}

func (s *Merged) takeFinding(id string, from Part) {
	i := slices.IndexFunc(from.Findings, func(f finding.Finding) bool { return f.ID == id })
	if i < 0 || finding.HasID(s.Findings, id) {
		return
	}
	s.Findings = append(s.Findings, from.Findings[i])
	s.noteOrigin(id, from)
}

func (s *Merged) noteOrigin(id string, from Part) {
	s.Origins[id] = from
	if text, kept := from.Saves[id]; kept {
		s.Saves[id] = text
	}
}

// NoteOtherVersions gives each finding of a search the other versions in which its causes showed.
func NoteOtherVersions(findings []finding.Finding, causes []reports.Cause) {
	for i, f := range findings {
		var versions []string
		for _, c := range causes {
			if c.Finding == f.ID {
				versions = append(versions, c.Versions...)
			}
		}
		if len(versions) > 0 {
			findings[i].AlsoVersions = slices.DeleteFunc(sortedSet(versions), func(v string) bool { return v == f.Version })
		}
	}
}

func sortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// undone returns all that keeps a join from being whole: what each part left undone, and the shards that none holds.
// Shards of different runs are an error.
func undone(parts []Part) (reasons []string, err error) {
	var first *Part
	var held []string
	for _, part := range parts {
		shards := part.shards()
		// What an earlier join lacked may be among the other parts.
		lacked := missing(shards)
		for _, reason := range part.reasons() {
			if slices.Contains(lacked, reason) {
				continue
			}
			if len(parts) > 1 {
				reason = part.Path + ": " + reason
			}
			reasons = append(reasons, reason)
		}
		if len(shards) == 0 {
			continue
		}
		if first == nil {
			first = &part
		}
		if what := first.differsFrom(part); what != "" {
			return nil, fmt.Errorf("%s is part of another run than %s: %s", part.Path, first.Path, what)
		}
		held = append(held, shards...)
	}
	return append(reasons, missing(held)...), nil
}

// reasons says why a part is incomplete. It also has a reason for an interrupted search that was stored without one.
func (p Part) reasons() []string {
	if p.Fuzz != nil && p.Fuzz.Interrupted && len(p.Incomplete) == 0 {
		return []string{"the search was interrupted"}
	}
	return p.Incomplete
}

// shards leaves out a run that was not split.
func (p Part) shards() []string {
	switch {
	case p.Shard != nil:
		return []string{p.Shard.Part}
	case p.Fuzz == nil:
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Fuzz.Shards), func(shard string) bool { return countOf(shard) < 2 })
}

func (p Part) commit() string {
	if p.Shard != nil {
		return p.Shard.Commit
	}
	return p.Fuzz.Commit
}

func countOf(shard string) int {
	parsed, _ := ParseShard(shard) // one that is damaged holds nothing
	return parsed.Count
}

func (p Part) differsFrom(other Part) string {
	isSameVersion := func(a, b reports.Version) bool { return versionKey(a) == versionKey(b) }
	switch a, b := p.commit(), other.commit(); {
	case p.Shard != nil && (p.Shard.Settings != other.Shard.Settings || p.Seed != other.Seed):
		return "its --cases, --seed, --against or --engine differs"
	case p.Shard == nil && p.sizeOrSeedDiffers(other):
		return "its --cases or --seed differs"
	case countOf(p.shards()[0]) != countOf(other.shards()[0]):
		return "its number of shards differs"
	case !slices.Equal(sortedSet(p.Only), sortedSet(other.Only)):
		return "its --only differs"
	case !slices.EqualFunc(p.Versions, other.Versions, isSameVersion):
		return "it has other kinds or versions of save"
	case a != "" && b != "" && a != b:
		return "it is of another commit"
	}
	return ""
}

// sizeOrSeedDiffers lets runs of no fixed size have any seeds.
func (p Part) sizeOrSeedDiffers(other Part) bool {
	return p.Fuzz.Cases != other.Fuzz.Cases || (p.Fuzz.Cases > 0 && p.Seed != other.Seed)
}

func missing(held []string) (reasons []string) {
	if len(held) == 0 {
		return nil
	}
	count := countOf(held[0])
	for index := 1; index <= count; index++ {
		if shard := (Shard{Index: index, Count: count}).String(); !slices.Contains(held, shard) {
			reasons = append(reasons, "the result of shard "+shard+" was not given")
		}
	}
	return reasons
}
