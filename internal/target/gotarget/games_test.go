package gotarget_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

// The saved types of the games under test.

type (
	Shape interface{ area() float64 }
	Disc  struct{ Radius float64 }
	Stack struct{ Parts []Shape }
	Point struct{ X, Y int16 }
	Chest struct {
		ID   uint32 `compat:"id"`
		Loot map[string]int32
	}
	Node struct {
		Name     string
		Children []*Node
	}
	Base struct{ Created time.Time }
	// Bag hides its fields, and writes them as a gob stream of its own.
	Bag struct {
		slots int
		items map[string]int
	}
)

func (d Disc) area() float64 { return d.Radius }
func (*Stack) area() float64 { return 0 }

func (b Bag) GobEncode() ([]byte, error) { return gobOf(b.slots, b.items) }

func (b *Bag) GobDecode(data []byte) error { return readGob(data, &b.slots, &b.items) }

func init() {
	gob.Register(Disc{})
	gob.Register(&Stack{})
}

type GobWorld struct {
	Base
	Version int
	Health  int32 `compat:"min=0,max=100"`
	Metal   uint8 `compat:"enum=iron|gold"`
	Bonus   *int
	Chests  []Chest
	Open    []uint32 `compat:"ref=Chest"`
	Doors   [2]bool  `compat:"slots=gate|cellar"`
	Tiles   map[Point]*Point
	Tree    *Node
	Held    Shape
	Shapes  map[int8]Shape
	Extra   any
	Blob    []byte
	Played  time.Duration
	Gold    *big.Int
	Server  netip.Addr
	Bag     Bag
}

type Element int

var elementNames = []string{"fire", "water", "air"}

func (e Element) MarshalText() ([]byte, error) {
	if e < 0 || int(e) >= len(elementNames) {
		return nil, errors.New("no such element")
	}
	return []byte(elementNames[e]), nil
}

func (e *Element) UnmarshalText(text []byte) error {
	*e = Element(slices.Index(elementNames, string(text)))
	if *e < 0 {
		return errors.New("no such element")
	}
	return nil
}

// Cell is a map key that writes itself as "3,4".
type Cell struct{ X, Y int }

func (c Cell) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d,%d", c.X, c.Y), nil }

func (c *Cell) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%d,%d", &c.X, &c.Y)
	return err
}

type (
	Item  interface{ weight() int }
	Sword struct {
		Damage int `json:"damage"`
	}
	Potion struct {
		Element Element `json:"element"`
	}
	// Items reads each item by the tag that the item's own MarshalJSON adds.
	Items []Item
	// Pack writes each item as {"kind": ..., "data": ...}.
	Pack []Shape
)

func (Sword) weight() int  { return 3 }
func (Potion) weight() int { return 1 }

func (s Sword) MarshalJSON() ([]byte, error) {
	return []byte(`{"type":"sword","damage":` + strconv.Itoa(s.Damage) + `}`), nil
}

func (p Potion) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"type": "potion", "element": p.Element})
}

func (items *Items) UnmarshalJSON(data []byte) error {
	var all []struct {
		Type    string
		Damage  int
		Element Element
	}
	err := json.Unmarshal(data, &all)
	for _, item := range all {
		*items = append(*items, map[string]Item{"sword": Sword{item.Damage}, "potion": Potion{item.Element}}[item.Type])
	}
	return err
}

func (p Pack) MarshalJSON() ([]byte, error) {
	var all []map[string]any
	for _, shape := range p {
		all = append(all, map[string]any{"kind": "disc", "data": shape})
	}
	return json.Marshal(all)
}

func (p *Pack) UnmarshalJSON(data []byte) error {
	var all []struct{ Data Disc }
	err := json.Unmarshal(data, &all)
	for _, entry := range all {
		*p = append(*p, entry.Data)
	}
	return err
}

// Flags writes itself as a list, in any order.
type Flags map[string]struct{}

func (f Flags) MarshalJSON() ([]byte, error) { return json.Marshal(slices.Collect(maps.Keys(f))) }

func (f *Flags) UnmarshalJSON(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	*f = Flags{}
	for _, name := range names {
		(*f)[name] = struct{}{}
	}
	return err
}

type JSONWorld struct {
	*Base
	Version  string            `json:"version"`
	Name     string            `json:"name,omitempty"`
	Seed     int64             `json:"seed,string"`
	Speed    *float32          `json:"speed,omitempty"`
	Home     Point             `json:"home,omitzero"`
	Resists  map[Element]uint8 `json:"resists"`
	Visited  map[Cell]bool     `json:"visited"`
	Elements []Element         `json:"elements" compat:"set"`
	Items    Items             `json:"items"`
	Pack     Pack              `json:"pack"`
	Tree     *Node             `json:"tree"`
	Mod      json.RawMessage   `json:"mod"`
	Score    json.Number       `json:"score"`
	Extra    map[string]any    `json:"extra"`
	Gold     *big.Int          `json:"gold"`
	Blob     []byte            `json:"blob"`
	Flags    Flags             `json:"flags"`
	Cache    int               `json:"-"`
}

type Hero struct {
	Name   string
	Health int32
	Chests []Chest
}

func gobOf(values ...any) ([]byte, error) {
	var out bytes.Buffer
	encoder := gob.NewEncoder(&out)
	for _, v := range values {
		if err := encoder.Encode(v); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func readGob(data []byte, targets ...any) error {
	decoder := gob.NewDecoder(bytes.NewReader(data))
	for _, target := range targets {
		if err := decoder.Decode(target); err != nil {
			return err
		}
	}
	return nil
}
