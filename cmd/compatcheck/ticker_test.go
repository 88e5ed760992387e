package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// tickerMain is a game that loads a save, plays some ticks and saves. $BUG names its mistake.
// "ticker print FILE" and "ticker list FILE" dump a save.
func tickerMain() {
	var state struct {
		Version int      `json:"version"`
		Turn    int      `json:"turn"`
		Gold    int      `json:"gold"`
		Quests  []string `json:"quests"`
		Pet     string   `json:"pet,omitempty"`
	}
	path, isDump := os.Args[1], len(os.Args) == 3
	if isDump {
		path = os.Args[2]
	}
	data, _ := os.ReadFile(path)
	switch {
	case json.Unmarshal(data, &state) != nil || state.Version > 2:
		os.Exit(65)
	case isDump && os.Args[1] == "print":
		fmt.Print(string(data))
		return
	case isDump:
		fmt.Printf("A hero of %d turns, in version %d\nhas the quest %s\n", state.Turn, state.Version, strings.Join(state.Quests, "\nhas the quest "))
		return
	}
	bug, isOld := os.Getenv("BUG"), state.Version == 1
	switch bug {
	case "forgets":
		state.Quests = []string{}
	case "forgets-pet":
		state.Pet = regexp.MustCompile(`"tricks":-?\d+`).ReplaceAllString(state.Pet, `"tricks":0`)
	}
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
