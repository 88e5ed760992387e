package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
)

// tickerMain is a game that loads a save, plays some ticks and saves. $BUG names its mistake.
func tickerMain() {
	var state struct {
		Version int      `json:"version"`
		Turn    int      `json:"turn"`
		Gold    int      `json:"gold"`
		Quests  []string `json:"quests"`
	}
	data, _ := os.ReadFile(os.Args[1])
	if json.Unmarshal(data, &state) != nil || state.Version > 2 {
		os.Exit(65)
	}
	bug, isOld := os.Getenv("BUG"), state.Version == 1
	if bug == "complains" && isOld {
		fmt.Fprintln(os.Stderr, "WARNING: unknown record 17")
	}
	ticks, _ := strconv.Atoi(os.Args[3])
	for tick := range ticks {
		state.Turn++
		switch {
		case bug == "crashes" && isOld:
			panic("the old quest has no giver")
		case bug == "timer" && tick%3 == 2, bug != "timer" && state.Turn%3 == 0:
			state.Gold++
		}
		if state.Turn == 50 {
			state.Quests = append(state.Quests, "dragon")
		}
	}
	state.Version = 2
	data, _ = json.Marshal(state)
	_ = os.WriteFile(os.Args[2], data, 0o600)
}
