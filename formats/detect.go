package formats

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
)

// Detect tells a file's format from its content, through any wrappers, and
// returns the opaque format if none fits. A damaged file is given the format
// that it starts like, so that Decode can say what is wrong with it.
func Detect(data []byte) Format { return DetectWithin(data, limit.Limits{}) }

// DetectWithin is [Detect] for a project that has its own limits.
func DetectWithin(data []byte, limits limit.Limits) Format {
	return detector{limits: limits, findsFrames: true}.detect(data)
}

// DetectNamed goes by the ending of a file's name, such as .yaml, where its content tells nothing.
// If the file is not what that says, it is opaque, and the error tells why.
func DetectNamed(name string, data []byte, limits limit.Limits) (Format, error) {
	detected := DetectWithin(data, limits)
	ending := strings.Replace(strings.ToLower(filepath.Ext(name)), ".yml", ".yaml", 1)
	d := registry.Format(strings.TrimPrefix(ending, "."))
	if detected.Name() != registry.Opaque.Name || d == nil || d.Extension != ending || !registry.SelfDescribing(d) {
		return detected, nil
	}
	named := newStack(d, limits)
	v, err := named.Decode(data, nil)
	if err == nil && !v.IsContainer() {
		err = errors.New("it holds one value, and no list or object")
	}
	if err != nil {
		return detected, fmt.Errorf("its name says %s, but %w", d.Title, err)
	}
	return named, nil
}

// DetectAmong knows only the formats and wrappers of these names.
func DetectAmong(data []byte, limits limit.Limits, names ...string) Format {
	return detector{limits: limits, among: names}.detect(data)
}

type detector struct {
	limits      limit.Limits
	among       []string
	findsFrames bool
	// onlyClear leaves out the formats that have no clear start, which are most of the work.
	onlyClear bool
	// depth counts the wrappers that are off.
	depth int
}

const (
	mostWrappers = 6
	// enough is what is unwrapped to tell a format by, however much more there is.
	enough = 1 << 20
)

func (d detector) knows(name string) bool { return d.among == nil || slices.Contains(d.among, name) }

func (d detector) detect(data []byte) *stack {
	found := d.wrapped(data, func(w *format.Wrapper) bool { return w.HasMagic })
	if found == nil {
		found = d.bare(data)
	}
	if found != nil && (found.definition.StartsClearly || !found.definition.Text) && found.wrappers == nil {
		return found
	}
	if found != nil && d.reads(found, data) {
		return found
	}
	// Lines of text may be a header, and a length or compressed data may start like anything.
	if found == nil || found.wrappers == nil {
		if other := d.wrapped(data, func(w *format.Wrapper) bool { return !w.HasMagic }); other != nil {
			found = other
		}
	}
	if d.findsFrames && (found == nil || !d.reads(found, data)) {
		if framed := d.framed(data); framed != nil {
			return framed
		}
	}
	if found == nil {
		return newStack(registry.Opaque, d.limits)
	}
	return found
}

// bare tries the formats that are text second, as a binary file may start like text by chance.
func (d detector) bare(data []byte) *stack {
	for _, isText := range []bool{false, true} {
		for _, f := range registry.Formats {
			if f.Text == isText && d.knows(f.Name) && (f.StartsClearly || !d.onlyClear) && f.New(d.limits).Sniff(unmarked(f, data)) {
				return newStack(f, d.limits)
			}
		}
	}
	return nil
}

// wrapped prefers a wrapper that holds a known format to one that is only sound.
func (d detector) wrapped(data []byte, tries func(*format.Wrapper) bool) (found *stack) {
	inner := d
	inner.depth++
	for _, w := range registry.Wrappers {
		if d.depth == mostWrappers || w.Sniff == nil || !tries(w) || !d.knows(w.Name) || !w.Sniff(data) {
			continue
		}
		inside, err := w.Unwrap(data, limit.Limits{Inflated: enough})
		isSound := err == nil || errors.Is(err, limit.ErrExceeded)
		isSure := w.HasMagic || (w.HasChecksum && isSound && 2*len(inside) > min(len(data), enough))
		inner.findsFrames = d.findsFrames && isSound && w != &wrapper.Varint // one byte is the length of the rest too often
		s := inner.detect(inside)
		// Any bytes unwrap to a few that may start like something.
		isTelling := isSound || w.HasMagic || (len(inside) >= 12 && s.definition.StartsClearly) || len(inside) >= max(64, len(data)/2)
		isKnown := isTelling && (s.definition != registry.Opaque || (isSound && s.isSealed()))
		s.wrappers = slices.Insert(s.wrappers, 0, *w)
		if isKnown {
			return s
		}
		if isSure && found == nil {
			found = s
		}
	}
	return found
}

// isSealed reports whether a wrapper is one that no file has by chance.
func (s *stack) isSealed() bool {
	return slices.ContainsFunc(s.wrappers, func(w format.Wrapper) bool { return w.HasMagic || w.HasChecksum })
}

// reads reports whether a file is sound as far as its start shows. Behind a wrapper that is all that is asked, as it has been seen to hold the rest.
func (d detector) reads(s *stack, data []byte) bool {
	var err error
	switch {
	case len(data) >= enough:
	case s.wrappers == nil:
		_, err = s.Decode(data, nil)
	default:
		_, err = s.wrappers[0].Unwrap(data, limit.Limits{Inflated: enough})
	}
	return err == nil || errors.Is(err, limit.ErrExceeded)
}

// bodyStarts holds the first bytes of JSON, XML, gzip, zlib, zstd and lz4, and of those in base64.
const bodyStarts = "{[<\x1f\x78\x28\x04HeW"

// framed looks for a body after a header or a prefix, and before a suffix.
func (d detector) framed(data []byte) *stack {
	const longestHeader, longestPrefix, mostTried = 4096, 256, 8
	d.findsFrames = false
	tried := 0
	for start := 0; start < min(len(data), longestHeader) && tried < mostTried; start++ {
		isHeader := start > 0 && data[start-1] == '\n' && isText(data[:start])
		isPrefix := start <= longestPrefix && (!bytes.Contains(data[:start], []byte{'\n'}) || !isText(data[:start]))
		if (!isHeader && !isPrefix) || bytes.IndexByte([]byte(bodyStarts), data[start]) < 0 {
			continue
		}
		s := d.detect(data[start:])
		if !s.isSealed() && !s.definition.StartsClearly {
			continue
		}
		tried++
		// What follows plain text is damage, unless something comes before it too.
		suffix, isWhole := s.suffixOf(data[start:], s.isSealed() || (start > 0 && !isHeader))
		if isWhole && start+len(suffix) > 0 {
			s.wrappers = slices.Concat(framesOf(data[:start], isHeader, suffix), s.wrappers)
			return s
		}
	}
	return nil
}

// suffixOf returns the few letters that have to go for the data to be read as a save.
func (s *stack) suffixOf(data []byte, mayHaveOne bool) (suffix []byte, isWhole bool) {
	const longest = 32
	for end := len(data); end > max(0, len(data)-longest) && isText(data[end:]); end-- {
		if s.isWhole(data[:end]) {
			return data[end:], true
		}
		if !mayHaveOne || len(data) >= enough {
			break
		}
	}
	return nil, false
}

func (s *stack) isWhole(data []byte) bool {
	if !SelfDescribing(s) {
		_, err := Plain(s, data)
		return err == nil
	}
	v, err := s.Decode(data, nil)
	return errors.Is(err, limit.ErrExceeded) || len(v.Members()) > 0 || len(v.Items()) > 1
}

func framesOf(before []byte, isHeader bool, suffix []byte) (frames []format.Wrapper) {
	add := func(w format.Wrapper, argument string) {
		if w, err := w.With([]string{argument}); err == nil {
			frames = append(frames, w)
		}
	}
	body, _ := wrapper.Header.Unwrap(slices.Concat(before, []byte("rest")), limit.Limits{})
	switch {
	case !isHeader:
		add(wrapper.Prefix, string(before))
	case string(body) == "rest":
		frames = append(frames, wrapper.Header)
	default:
		add(wrapper.Header, strconv.Itoa(bytes.Count(before, []byte{'\n'})))
	}
	add(wrapper.Suffix, string(suffix))
	return frames
}

func isText(data []byte) bool {
	return utf8.Valid(data) && !bytes.ContainsFunc(data, textfile.IsControl)
}
