package game

import (
	"encoding/json"
	"fmt"
)

// An Item is saved with a "type" beside its fields.
type Item interface{ isItem() }

// A Sword is a weapon.
type Sword struct {
	Damage int32 `json:"damage" compat:"min=1,max=99"`
}

// A Flask heals. Before version 3 its type was "potion".
type Flask struct {
	Doses int32 `json:"doses" compat:"min=0,max=5"`
}

// An unknownItem has a type that this build lacks, and waits for an alias.
type unknownItem struct {
	tag  string
	data json.RawMessage
}

func (Sword) isItem()       {}
func (Flask) isItem()       {}
func (unknownItem) isItem() {}

// MarshalJSON adds the type.
func (s Sword) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"type":"sword","damage":%d}`, s.Damage), nil
}

// MarshalJSON adds the type.
func (f Flask) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"type":"flask","doses":%d}`, f.Doses), nil
}

// A Bag is what the player carries.
type Bag []Item

// UnmarshalJSON reads each item as its type says.
func (b *Bag) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	*b = make(Bag, len(items))
	for i, data := range items {
		head, err := decode[struct{ Type string }](data)
		if err == nil {
			(*b)[i], err = readItem(head.Type, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readItem(tag string, data []byte) (Item, error) {
	switch tag {
	case "sword":
		return decode[Sword](data)
	case "flask":
		return decode[Flask](data)
	}
	return unknownItem{tag, data}, nil
}

func decode[T any](data []byte) (value T, err error) {
	err = json.Unmarshal(data, &value)
	return value, err
}
