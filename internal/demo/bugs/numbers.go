package bugs

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
)

var nonFinite = []Bug{{
	Name: "infinity-unreadable", Rule: "roundtrip/refused", Path: "/bestTime",
	Mistake: "An infinite best time is written as text, and read as a plain number.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			return json.Unmarshal(data, &struct {
				*game.World
				BestTime *float64 `json:"bestTime"`
			}{w, (*float64)(&w.BestTime)})
		}
	},
}, {
	Name: "partial-file-at-nan", Rule: "roundtrip/refused", Path: "/bestTime",
	Mistake: "The writer stops at NaN, its error is ignored, and the part written so far becomes the save.",
	plant: func(b *game.Build) {
		b.Write = func(w *game.World) ([]byte, error) {
			var file bytes.Buffer
			_ = stream(&file, w)
			return file.Bytes(), nil
		}
	},
}}

// stream writes the version, and then the rest if it can.
func stream(file *bytes.Buffer, w *game.World) error {
	fmt.Fprintf(file, `{"version":%d,`, w.Version)
	if math.IsNaN(float64(w.BestTime)) {
		return fmt.Errorf("cannot write %v", w.BestTime)
	}
	rest, err := json.Marshal(struct {
		*game.World
		Version leftOut `json:"version,omitzero"`
	}{World: w})
	file.Write(bytes.TrimPrefix(rest, []byte("{")))
	return err
}

var coercions = []Bug{{
	Name: "keys-become-strings", Rule: "roundtrip/lost", Path: "/notes/*",
	Mistake: "Floor numbers come back from a script table as strings, and are passed over.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			file := struct {
				*game.World
				Notes map[string]string `json:"notes"`
			}{World: w}
			err := json.Unmarshal(data, &file)
			w.Notes = map[int32]string{}
			for key, note := range file.Notes {
				if floor, ok := any(key).(int32); ok {
					w.Notes[floor] = note
				}
			}
			return err
		}
	},
}, {
	Name: "int64-through-float", Rule: "roundtrip/lost", Path: "/seed",
	Mistake: "The 64-bit seed is read as a float.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			file := struct {
				*game.World
				Seed float64 `json:"seed"`
			}{World: w}
			err := json.Unmarshal(data, &file)
			w.Seed = uint64(file.Seed)
			return err
		}
	},
}, {
	Name: "float-in-locale", Rule: "roundtrip/lost", Path: "/player/speed",
	Mistake: "Speed is parsed as a German player's system would, where a point parts thousands.",
	plant: func(b *game.Build) {
		german := strings.NewReplacer(".", "", ",", ".")
		b.Read = func(data []byte, w *game.World) (err error) {
			var text struct{ Player struct{ Speed json.Number } }
			if err = cmp.Or(json.Unmarshal(data, w), json.Unmarshal(data, &text)); err == nil {
				w.Player.Speed, err = strconv.ParseFloat(german.Replace(text.Player.Speed.String()), 64)
			}
			return err
		}
	},
}}

var overflows = []Bug{{
	Name: "count-overflows", Rule: "roundtrip/lost", Path: "/bag",
	Mistake: "The writer counts the bag's items in one byte.",
	plant: writes(func(w *game.World) any {
		w.Bag = w.Bag[:uint8(len(w.Bag))]
		return w
	}),
}, {
	Name: "save-too-long", Rule: "roundtrip/refused", Path: "/notes/*",
	Mistake: "The reader takes the save as one line, through a buffer of 64 KB.",
	plant: func(b *game.Build) {
		b.Read = func(data []byte, w *game.World) error {
			lines := bufio.NewScanner(bytes.NewReader(data))
			lines.Scan()
			return cmp.Or(lines.Err(), json.Unmarshal(lines.Bytes(), w))
		}
	},
}}
