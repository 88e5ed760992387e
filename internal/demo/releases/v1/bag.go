package v1

import (
	"encoding/json"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/demo/game"
)

// An Item is a [game.Sword] or a [Potion].
type Item interface{ json.Marshaler }

// A Potion heals.
type Potion struct {
	Doses int32 `json:"doses" compat:"min=0,max=5"`
}

// MarshalJSON adds the type.
func (p Potion) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"type":"potion","doses":%d}`, p.Doses), nil
}

// A Bag is what the player carries.
type Bag []Item

// UnmarshalJSON reads each item as its type says.
func (b *Bag) UnmarshalJSON(data []byte) error {
	var items []struct {
		Type          string
		Damage, Doses int32
	}
	err := json.Unmarshal(data, &items)
	for _, item := range items {
		if item.Type == "sword" {
			*b = append(*b, game.Sword{Damage: item.Damage})
		} else {
			*b = append(*b, Potion{Doses: item.Doses})
		}
	}
	return err
}
