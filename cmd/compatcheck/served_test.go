package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// servedMain is a game that speaks the protocol, written from its page alone. "served build" copies
// source.txt to built.txt, whose words say how the game behaves, so that commits can differ.
func servedMain() {
	if len(os.Args) > 1 && os.Args[1] == "build" {
		source, _ := os.ReadFile("source.txt")
		if strings.Contains(string(source), "typo") || os.WriteFile("built.txt", source, 0o600) != nil {
			fmt.Fprintln(os.Stderr, "source.txt:1: syntax error")
			os.Exit(1)
		}
		return
	}
	built, err := os.ReadFile(append(os.Args[1:], "built.txt")[0])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	traits := servedGame(strings.Fields(string(built)))
	countIn("alive")
	if slices.Contains(traits, "backward") {
		send("hello", "protocol", "1", "verb", "resave", "verb", "decode", "verb", "encode")
	} else {
		send("hello", "protocol", "1", "verb", "resave", "verb", "write")
	}
	for in := bufio.NewReader(os.Stdin); ; {
		line, err := in.ReadString('\n')
		if err != nil {
			return
		}
		words := strings.Fields(line)
		size, _ := strconv.Atoi(words[2][strings.Index(words[2], "=")+1:])
		data := make([]byte, size)
		_, _ = io.ReadFull(in, data)
		traits.answer(words[1], data)
	}
}

// countIn adds this process to a census, if the script has made a folder of that name. NAME.txt gets a line with the number of the living in it.
func countIn(census string) (leave func()) {
	own := filepath.Join(census, strconv.Itoa(os.Getpid()))
	if os.WriteFile(own, nil, 0o600) != nil {
		return func() {}
	}
	entries, _ := os.ReadDir(census)
	living := slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		pid, _ := strconv.Atoi(entry.Name())
		other, err := os.FindProcess(pid)
		return err != nil || other.Signal(syscall.Signal(0)) != nil
	})
	if log, err := os.OpenFile(census+".txt", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, len(living))
		_ = log.Close()
	}
	return func() { _ = os.Remove(own) }
}

func send(verb string, fields ...string) {
	head, body := "@"+os.Getenv("COMPATCHECK_TOKEN")+" "+verb, ""
	for pair := range slices.Chunk(fields, 2) {
		head, body = head+fmt.Sprintf(" %s=%d", pair[0], len(pair[1])), body+pair[1]
	}
	fmt.Print(head, "\n", body)
}

type servedGame []string

type servedState struct {
	Version int     `json:"version"`
	Gold    int32   `json:"gold"`
	Gems    int32   `json:"gems"`
	Keys    []int32 `json:"keys"`
	Pets    *int32  `json:"pets,omitempty"`
	SavedAt int64   `json:"savedAt"`
}

// onDisk is its own reverse.
func (g servedGame) onDisk(s servedState) servedState {
	if slices.Contains(g, "swapped") {
		s.Gold, s.Gems = s.Gems, s.Gold
	}
	if slices.Contains(g, "local") && os.Getenv("SERVED_ZONE") != "" {
		s.Gold ^= 1
	}
	return s
}

func (g servedGame) answer(verb string, data []byte) {
	version := 1
	if slices.Contains(g, "v2") {
		version = 2
	}
	if slices.Contains(g, "slow") {
		leave := countIn("busy")
		time.Sleep(5 * time.Millisecond)
		leave()
	}
	if slices.Contains(g, "backward") {
		slices.Reverse(data)
	}
	if verb == "decode" || verb == "encode" {
		send("ok", "save", string(data))
		return
	}
	var state servedState
	if err := json.Unmarshal(data, &state); err != nil || (state.Version > version && !slices.Contains(g, "lax")) {
		if slices.Contains(g, "dies") {
			os.Exit(3)
		}
		send("refused", "reason", "not a save for this build")
		return
	}
	if slices.Contains(g, "complains") && state.Gold > 0 {
		fmt.Fprintln(os.Stderr, "ERROR: the purse is not there")
	}
	if verb == "resave" {
		state = g.onDisk(state)
	}
	state.Version, state.Keys = version, append([]int32{}, state.Keys...)
	if version == 1 {
		state.Pets = nil
	} else if state.Pets == nil {
		state.Pets = new(int32)
	}
	if slices.Contains(g, "untidy") {
		state.SavedAt = time.Now().Unix()
		slices.Sort(state.Keys)
		slices.Reverse(state.Keys)
	}
	live, _ := json.Marshal(state)
	saved, _ := json.Marshal(g.onDisk(state))
	if slices.Contains(g, "backward") {
		slices.Reverse(saved)
	}
	send("ok", "save", string(saved), "state", string(live))
}
