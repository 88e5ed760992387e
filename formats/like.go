package formats

import (
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
)

// Like returns f, set to write as the sample file was written, for games that read only that:
// with its byte-order mark, in UTF-16, in its wrappers' style and its format's dialect, and with
// its own compressed bytes for content that is the same. What the sample does not show stays as it is.
func Like(f Format, sample []byte) Format {
	s, ok := f.(*stack)
	if !ok {
		return f
	}
	alike := *s
	alike.wrappers = nil
	for i, w := range s.wrappers {
		if w.Name == "" {
			continue // an earlier sample's text encoding
		}
		inside, err := w.Unwrap(sample, s.limits)
		if err != nil {
			alike.wrappers = append(alike.wrappers, s.wrappers[i:]...)
			return &alike
		}
		if w.Text {
			alike.addTextEncoding(sample)
			sample, _ = textfile.UTF8(sample) // Unwrap has read it so
		}
		if w.Like != nil {
			w.Wrap = w.Like(sample)
		}
		alike.wrappers, sample = append(alike.wrappers, w), inside
	}
	if imitator, ok := s.codec.(format.Imitator); ok {
		alike.codec = imitator.Like(sample)
	}
	if s.definition.Text {
		alike.addTextEncoding(sample)
	}
	return &alike
}

func (s *stack) addTextEncoding(sample []byte) {
	if w, isMarked := wrapper.TextEncodingOf(sample); isMarked {
		s.wrappers = append(s.wrappers, w)
	}
}
