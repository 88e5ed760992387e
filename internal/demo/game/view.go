package game

import (
	"errors"

	"github.com/compatcheck/compatcheck/savekit"
)

// A View is a game as compatcheck sees it: what a save should hold, in the shape that savekit writes.
type View struct {
	Format      int    `compat:"const=1"`
	Engine      string `compat:"const=6.0"`
	Description string `compat:"length=0..12"`
	Versions    struct {
		Main int `json:"5d0c9a7e-41b6-4f38-9c52-7e1a3b86d4f0" compat:"stamp"`
		Loot int `json:"b83f6e21-07cd-4a95-8d14-c2695fa0e37b" compat:"stamp,const=2"`
	}
	Globals struct {
		Hero struct {
			GUID string `compat:"const=hero"`
			Data HeroState
		} `json:"hero"`
		Dungeon struct {
			GUID string `compat:"const=dungeon"`
			Data DungeonState
		} `json:"dungeon"`
		Story struct {
			GUID string `compat:"const=story"`
			Data ScriptState
		} `json:"story"`
		Shop struct {
			GUID string `compat:"const=shop"`
			Data ScriptState
		} `json:"shop"`
	}
	Placed  []TreeEntry  `compat:"key=GUID"`
	Spawned []ChestEntry `compat:"length=0..4"`
	Removed []string     `compat:"set,enum=briar|thorn"`
	Mods    struct {
		Mines *MinesView `json:"mines" compat:"required,default={}"`
	}
}

// A TreeEntry is a tree that differs from the base map's.
type TreeEntry struct {
	GUID string `compat:"enum=apple|pear"`
	Data TreeState
}

// A ChestEntry is a chest with its trap.
type ChestEntry struct {
	GUID string `compat:"id,length=8..12"`
	Data struct {
		ChestState
		Trap *TrapState `json:"trap,omitempty"`
	}
}

// MinesView is the mod's part of a save.
type MinesView struct {
	Versions struct {
		Mines int `json:"2a97c4d5-e8f3-4b60-a7d9-18405cb3f26e" compat:"stamp,const=1"`
	}
	Globals struct {
		Foreman struct {
			GUID string `compat:"const=foreman"`
			Data ForemanState
		} `json:"foreman"`
	}
	Placed  []string    `compat:"length=0"`
	Spawned []VeinEntry `compat:"key=GUID"`
	Removed []string    `compat:"length=0"`
}

// A VeinEntry is a vein with ore in it.
type VeinEntry struct {
	GUID string `compat:"enum=north|south"`
	Data VeinState
}

// View shows the running game, without the help of the save system.
func (s *Session) View() View {
	v := View{Format: 1, Engine: engine, Description: s.Description}
	v.Versions.Main, v.Versions.Loot = Main.Latest, Loot.Latest
	g := &v.Globals
	g.Hero.GUID, g.Hero.Data = "hero", s.Hero().HeroState
	g.Dungeon.GUID, g.Dungeon.Data = "dungeon", s.Dungeon().DungeonState
	g.Story.GUID, g.Story.Data = "story", s.script("story").ScriptState
	g.Shop.GUID, g.Shop.Data = "shop", s.script("shop").ScriptState
	g.Hero.Data.Type, g.Dungeon.Data.Type, g.Story.Data.Type, g.Shop.Data.Type = "Hero", "Dungeon", "Script", "Script"
	for guid, tree := range savekit.All[*Tree](s.Scene) {
		if tree.Fruit != fullFruit {
			v.Placed = append(v.Placed, TreeEntry{guid, TreeState{"Tree", tree.Fruit}})
		}
	}
	for _, guid := range thickets {
		if savekit.Find[*Tree](s.Scene, guid) == nil {
			v.Removed = append(v.Removed, guid)
		}
	}
	for _, chest := range savekit.All[*Chest](s.Scene) {
		v.Spawned = append(v.Spawned, chest.entry())
	}
	v.Mods.Mines = s.minesView()
	return v
}

func (s *Session) script(module string) *Script { return savekit.Find[*Script](s.Scene, module) }

func (c *Chest) entry() ChestEntry {
	e := ChestEntry{GUID: c.ID}
	e.Data.ChestState = c.ChestState
	e.Data.Type = "Chest"
	if c.Trap.ShouldSave() {
		e.Data.Trap = new(c.Trap.TrapState)
	}
	return e
}

// minesView returns nil if the mod is not installed.
func (s *Session) minesView() *MinesView {
	foreman := savekit.Find[*Foreman](s.Scene, "foreman")
	if foreman == nil {
		return nil
	}
	v := &MinesView{}
	v.Versions.Mines = Mines.Latest
	v.Globals.Foreman.GUID, v.Globals.Foreman.Data = "foreman", ForemanState{"Foreman", foreman.Wages}
	for guid, vein := range savekit.All[*Vein](s.Scene) {
		if vein.ShouldSave() {
			v.Spawned = append(v.Spawned, VeinEntry{guid, VeinState{"Vein", vein.Ore}})
		}
	}
	return v
}

// Become starts a new game, and puts it in the state that a view shows.
func (s *Session) Become(v View) error {
	err := s.Restart()
	s.Description = v.Description
	s.Hero().HeroState, s.Dungeon().DungeonState = v.Globals.Hero.Data, v.Globals.Dungeon.Data
	s.script("story").ScriptState, s.script("shop").ScriptState = v.Globals.Story.Data, v.Globals.Shop.Data
	for _, e := range v.Placed {
		if tree := savekit.Find[*Tree](s.Scene, e.GUID); tree != nil {
			tree.TreeState = e.Data
		}
	}
	for _, guid := range v.Removed {
		s.Remove(guid)
	}
	for _, e := range v.Spawned {
		chest := s.newChest()
		chest.ChestState = e.Data.ChestState
		if e.Data.Trap != nil {
			chest.Trap.TrapState = *e.Data.Trap
		}
		err = errors.Join(err, s.Spawn(e.GUID, chest))
	}
	if mines := v.Mods.Mines; mines != nil {
		savekit.Find[*Foreman](s.Scene, "foreman").ForemanState = mines.Globals.Foreman.Data
		for _, e := range mines.Spawned {
			err = errors.Join(err, s.Spawn(e.GUID, &Vein{Spawnling{s.actor()}, e.Data}))
		}
	}
	return err
}
