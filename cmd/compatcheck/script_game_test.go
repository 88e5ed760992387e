package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// A heroSave is a save of the scripts' game, whose history is in testdata/sample.
// Version 2 renamed hp to health, and added mana.
type heroSave struct {
	Version int32  `json:"version"`
	Name    string `json:"name"`
	HP      int32  `json:"hp,omitempty"`
	Health  int32  `json:"health"`
	Mana    int32  `json:"mana"`
}

// gameMain is a resave command: game IN OUT. FORMAT chooses how it stores saves, and BUG what it does wrong.
func gameMain() {
	const refused = 65
	format := heroFormats[os.Getenv("FORMAT")]
	var save heroSave
	data, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = format.read(data, &save)
	}
	if err == nil {
		err = save.upgrade(os.Getenv("BUG"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot load:", err)
		os.Exit(refused)
	}
	if os.Getenv("BUG") == "writes-nothing" {
		return
	}
	if err := os.WriteFile(os.Args[2], format.write(save), 0o600); err != nil {
		panic(err)
	}
}

func (s *heroSave) upgrade(bug string) error {
	old := s.Version == 1
	switch {
	case s.Version < 1 || (s.Version > 2 && bug != "loads-newer"), bug == "refuses-all", bug == "refuses-old" && old:
		return fmt.Errorf("version %d is not supported", s.Version)
	case bug == "blurts":
		fmt.Fprint(os.Stderr, " ::stop-commands::x\n##[error]x ##vso[task.complete] ##teamcity[x] section_start:1:x\n")
		return fmt.Errorf("cannot load %s with %s in %s", s.Name, os.Getenv("STORE_TOKEN"), filepath.Join(os.Getenv("WORK"), "people", "ann"))
	case bug == "crashes-on-old" && old:
		panic("no migration for this save")
	case bug == "hangs-on-old" && old:
		time.Sleep(time.Minute)
	case bug == "forgets-hp", bug == "forgets-hp-of-zelda" && s.Name == "Zelda of the Lake":
		s.HP = 0
	case bug == "drops-name":
		s.Name = ""
	}
	if old {
		s.Health, s.HP, s.Mana = s.HP, 0, 10
	}
	s.Version = 2
	return nil
}

var heroFormats = map[string]struct {
	read  func([]byte, *heroSave) error
	write func(heroSave) []byte
}{
	"":       {readHeroJSON, writeHeroJSON},
	"gzip":   {readHeroGzip, func(s heroSave) []byte { return compress(writeHeroJSON(s)) }},
	"hex":    {readHeroHex, func(s heroSave) []byte { return hex.AppendEncode(nil, writeHeroJSON(s)) }},
	"binary": {readHeroBinary, writeHeroBinary},
}

func readHeroJSON(data []byte, s *heroSave) error { return json.Unmarshal(data, s) }

func writeHeroJSON(s heroSave) []byte {
	data, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	return data
}

func readHeroGzip(data []byte, s *heroSave) error {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return json.NewDecoder(r).Decode(s)
}

func readHeroHex(data []byte, s *heroSave) error {
	return json.NewDecoder(hex.NewDecoder(bytes.NewReader(data))).Decode(s)
}

func readHeroBinary(data []byte, s *heroSave) error {
	r := bytes.NewBuffer(data)
	read := func(into any) error { return binary.Read(r, binary.LittleEndian, into) }
	var length int32
	if errors.Join(read(&s.Version), read(&length)) != nil || length < 0 {
		return io.ErrUnexpectedEOF
	}
	s.Name = string(r.Next(int(length)))
	if s.Version == 1 {
		return read(&s.HP)
	}
	return errors.Join(read(&s.Health), read(&s.Mana))
}

func writeHeroBinary(s heroSave) []byte {
	var data bytes.Buffer
	for _, field := range []any{s.Version, int32(len(s.Name)), []byte(s.Name), s.Health, s.Mana} {
		if err := binary.Write(&data, binary.LittleEndian, field); err != nil {
			panic(err)
		}
	}
	return data.Bytes()
}
