package savekit_test

import (
	"fmt"
	"log"

	"github.com/compatcheck/compatcheck/savekit"
)

// Generate a GUID of your own. Version 2 counts fuel in millilitres.
var Ships = savekit.Concern{GUID: "6b2e91d4-f057-4c3a-9a18-d47c08e5b3f9", Latest: 2, Oldest: 1}

type Ship struct {
	Name string `save:"name,was=title"`
	Fuel int    `save:"fuel"`
}

func (s *Ship) Serialize(a *savekit.Archive) {
	a.Flagged()
	if a.Version(Ships) < 2 {
		s.Fuel *= 1000
	}
}

func Example() {
	world, err := savekit.New(savekit.Game{
		Concerns: []savekit.Concern{Ships},
		Classes:  []savekit.Class{savekit.Actor[Ship]("Ship", nil)},
		BaseMap:  func(s *savekit.Scene) { s.Global("ship", &Ship{Name: "Tern"}) },
	})
	if err != nil {
		log.Fatal(err)
	}
	version1 := `{"Format": 1, "Versions": {"6b2e91d4-f057-4c3a-9a18-d47c08e5b3f9": 1},
		"Globals": {"ship": {"GUID": "ship", "Data": {"$type": "Ship", "title": "Gannet", "fuel": 3}}}}`
	if err := world.Load([]byte(version1)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(*savekit.Find[*Ship](world.Scene, "ship"))

	fmt.Println(world.Load([]byte(version1[:40])))
	// Output:
	// {Gannet 3000}
	// the save is damaged: it is not JSON: unexpected EOF
}
