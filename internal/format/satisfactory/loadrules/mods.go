package loadrules

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// theGame stands in a mod's place for what the game itself ships.
const theGame = ""

// The game's own code modules and content roots, and those of its engine.
var builtIn = []string{
	"FactoryGame", "FactoryDedicatedServer", "FactoryDedicatedClient", "AbstractInstance", "InstancedSplinesComponent",
	"OnlineIntegration", "GameplayEvents", "Engine", "CoreUObject", "CoreOnline", "AIModule", "AkAudio", "EnhancedInput", "Foliage",
	"GameplayTags", "InputCore", "Niagara", "SlateCore", "UMG", "Temp", "Memory",
}

// namespaceOf returns the code module or content root that a class or asset is in, or theGame.
func namespaceOf(path string) string {
	rest, isPath := strings.CutPrefix(path, "/")
	root, rest, hasMore := strings.Cut(rest, "/")
	if !isPath || !hasMore {
		return theGame
	}
	switch root {
	case "Script":
		root, _, _ = strings.Cut(rest, ".")
	case "Game": // where mods were before they became plugins
		root, _, hasMore = strings.Cut(rest, "/")
	}
	if !hasMore || slices.Contains(builtIn, root) || strings.ContainsAny(root, " .:") {
		return theGame
	}
	return root
}

// A modList is what a save's header says was installed.
type modList struct {
	versions map[string]string // by the mod's reference
	// complete means that a mod that is not listed was not installed. Early mod loaders list nothing.
	complete bool
}

func (l *modList) add(header schema.Value) {
	var metadata struct {
		Mods *[]struct {
			Reference string
			Version   any
		}
	}
	text := strings.Trim(header.Get("modMetadata").Text(), "\ufeff\x00")
	if json.Unmarshal([]byte(text), &metadata) != nil || metadata.Mods == nil {
		l.complete = l.complete && header.Get("modded").Equal(schema.Bool(false))
		return
	}
	for _, mod := range *metadata.Mods {
		if mod.Reference != "" && mod.Reference != "FactoryGame" {
			l.versions[mod.Reference], _ = mod.Version.(string)
		}
	}
}

func (l modList) has(mod string) bool {
	_, listed := l.versions[mod]
	return listed
}

// owner returns the mod that a namespace belongs to. A mod's further modules usually start with its
// reference and then a new word. A namespace that matches no listed mod stands for a mod of that name.
func (l modList) owner(namespace string) string {
	best := ""
	for mod := range l.versions {
		if len(mod) > len(namespace) || !strings.EqualFold(namespace[:len(mod)], mod) {
			continue
		}
		rest := namespace[len(mod):]
		isBetter := len(mod) > len(best) || (len(mod) == len(best) && mod < best)
		if endsWord := rest == "" || rest[0] < 'a'; endsWord && isBetter {
			best = mod
		}
	}
	return cmp.Or(best, namespace)
}
