package main

import (
	"encoding/json"
	"fmt"
	"strconv"
)

type save struct {
	Version int              `json:"version"`
	Name    string           `json:"name"`
	Stats   map[string]int64 `json:"stats"`
	Party   []actor          `json:"party"`
}

type actor struct {
	Name   string   `json:"name"`
	Health int32    `json:"health"`
	X      float64  `json:"x"`
	Y      float64  `json:"y"`
	Awake  bool     `json:"awake"`
	Items  []uint16 `json:"items"`
}

func resave(data []byte, current int) ([]byte, error) {
	var s save
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	if s.Version < 1 || s.Version > current || s.Stats == nil || len(s.Party) != 24 {
		return nil, fmt.Errorf("not a save of versions 1 to %d", current)
	}
	for s.Version < current {
		s.Version++
		migrate(s.Stats, s.Version)
	}
	return json.Marshal(s)
}

// migrate takes the step to a version. A stat's name ends with the round of four steps that made it.
func migrate(stats map[string]int64, to int) {
	before, now := strconv.Itoa((to-2)/4), strconv.Itoa((to+2)/4)
	switch to % 4 {
	case 2:
		stats["gold"+now] = stats["gold"+before]
		delete(stats, "gold"+before)
	case 3:
		stats["perk"+now] = 7
	case 0:
		stats["score"+now] = stats["score"+before] + 1
		delete(stats, "score"+before)
	case 1:
		delete(stats, "perk"+now)
	}
}
