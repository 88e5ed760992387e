package study

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/schema"
)

func TestBadIdentitiesAreNamedWithoutALine(t *testing.T) {
	for want, declared := range map[string]schema.Identities{
		`"8" is declared twice`:                                               {IDs: []schema.ID{{Kind: "rooms", ID: "8"}, {Kind: "rooms", ID: "8"}}},
		`the save slot "auto" is declared twice`:                              {SaveSlots: []schema.SaveSlot{{Name: "auto"}, {Name: "auto"}}},
		`the concern "world" needs a GUID of 32 hexadecimal digits, not "12"`: {Concerns: []schema.Concern{{Name: "world", GUID: "12"}}},
	} {
		_, err := checkIdentities(declared)
		assert.EqualError(t, err, "Game.Identities: "+want)
	}
}
