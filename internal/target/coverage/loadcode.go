package coverage

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A load runs much of a game that is not about saves. These tell the rest from it.
var (
	loadWords      = regexp.MustCompile(`\b(load(s|er|ed)?|deseriali[sz]\w*|unseriali[sz]e|unmarshal|decode|restore|read|parse|import|convert|from (json|dict|save|data|table))\b`)
	saveWords      = regexp.MustCompile(`\b(save(s|d|game|file)?|storage|persist\w*|seriali[sz]\w*|load(er|ing)?)\b`)
	migrationWords = regexp.MustCompile(`\b(migrat\w*|legacy|compat|compatibility|upgrade (save|from|to|v)\w*|v \d+ to)\b`)
	versionWords   = regexp.MustCompile(`\b(version|ver)\b`)
	upgradeWord    = regexp.MustCompile(`\bupgrade\b`) // elsewhere it is a thing that a player buys
	wordStart      = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|[0-9]+`)
)

// words spells loadFromV2 and load_from_v2 alike.
func words(name string) string {
	return strings.ToLower(strings.Join(wordStart.FindAllString(name, -1), " "))
}

// A role is what code is for, the more telling last.
type role int

const (
	otherCode role = iota
	loadCode
	migrationCode
)

// role goes by the file's name, and by whether it is mostly old saves that run it.
func (s *source) role() role {
	const fewestLines = 8
	var ran, onlyOld int
	for line, hasRun := range s.ran {
		if hasRun {
			ran++
		}
		if hasRun && !s.ranToday[line] {
			onlyOld++
		}
	}
	name := words(strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path)))
	isOnlyForOld := s.isCompared && onlyOld >= fewestLines && 2*onlyOld > ran
	switch {
	case migrationWords.MatchString(name) || (isOnlyForOld && s.testsVersion(slices.Collect(maps.Keys(s.ran)))):
		return migrationCode
	case saveWords.MatchString(name):
		return loadCode
	}
	return otherCode
}

func (s *source) testsVersion(lines []int) bool {
	return slices.ContainsFunc(lines, func(line int) bool {
		return branches.MatchString(s.line(line)) && versionWords.MatchString(words(s.line(line)))
	})
}

// roleOf a function is at least that of what it lies in, unless no load entered it: a file of saving and loading has both.
func (s *source) roleOf(b *body, outer role) role {
	name, isEntered := words(b.Name), s.entered(b)
	switch {
	case outer == migrationCode || migrationWords.MatchString(name):
		return migrationCode
	case (isEntered || outer == loadCode) && s.testsVersion(b.lines):
		return loadCode
	case outer == loadCode && (isEntered || loadWords.MatchString(name) || upgradeWord.MatchString(name)):
		return loadCode
	case isEntered && loadWords.MatchString(name):
		return loadCode
	}
	return otherCode
}
