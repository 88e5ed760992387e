package config

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

const (
	resaveExample = `[python3, game.py, "{in}", "{out}"]`
	noCommand     = "target needs resave (a command), serve (a game with an adapter) or go (a package); leave target out to run only the static rules"
)

func (t *Target) read(mapping *yamlfile.Node) error {
	err := readKeys(mapping, "target",
		command("resave", &t.Resave),
		word("go", &t.Go, t.checkGo),
		arguments("serve", &t.Serve, "[mono, Game.exe, --compatcheck]"),
		arguments("build", &t.Build, "[make, game]"),
		exitCodes("refusal", &t.Refusal, defaultRefusal),
		exitCodes("recovered", &t.Recovered, defaultRefusal+1),
		texts("tags", &t.Tags, "[headless]"),
		texts("faults", &t.Faults, `["ERROR:", Traceback]`),
		key{"needs", t.readNeeds},
		key{"environments", t.readEnvironments},
		scalar("home", "private or real", t.parseHome),
		scalar("memory", "a size of 16MB or more with its unit, such as 512MB or 4GB", t.parseMemory),
		key{"canary", t.Canary.read},
		duration("timeout", &t.Timeout),
		duration("startup", &t.Startup),
	)
	switch {
	case err != nil:
		return err
	case !t.Exists():
		return mapping.Errorf(noCommand)
	case t.Serve != nil && (t.Resave != nil || t.Go != ""):
		return mapping.Errorf("target has serve and also resave or go; keep one")
	case t.Serve != nil && (t.Recovered != nil || t.Canary.Names != nil):
		return mapping.Errorf("recovered and canary are for a resave command; a serve target declares them through its adapter")
	case t.Go == "" && t.Tags != nil:
		return mapping.Errorf("tags are the build tags of a go target; give any other game its flags in build")
	case t.Serve == nil && t.Startup != 0:
		return mapping.Errorf("startup is for a serve target; timeout covers the start of any other")
	case t.Go != "" && (t.Recovered != nil || t.Canary.Names != nil):
		return mapping.Errorf("recovered and canary are for a command; a Go game has harness.ErrRecovered and Game.Canary")
	case slices.ContainsFunc(t.Recovered, func(code int) bool { return slices.Contains(t.Refusal, code) }):
		return mapping.Errorf("an exit code cannot be in both refusal, %v, and recovered, %v", t.Refusal, t.Recovered)
	}
	return nil
}

func (t *Target) checkGo(pkg string) error {
	if t.Resave != nil {
		return errors.New("target has both resave and go; keep one")
	}
	if isBlank(pkg) || strings.HasPrefix(pkg, "-") {
		return errors.New("go must name a package, such as ./save")
	}
	return nil
}

// command returns a key whose value is a command that reads {in} and writes {out}.
func command(name string, into *[]string) key {
	return key{name, func(list *yamlfile.Node) error {
		if err := arguments(name, into, resaveExample).read(list); err != nil {
			return err
		}
		command := *into
		if len(command) == 1 && strings.Contains(command[0], "{in}") {
			return list.Errorf("%s has the whole command as one item; no shell splits it, so list each argument: %s", name, resaveExample)
		}
		for _, place := range []string{"{in}", "{out}"} {
			if !slices.ContainsFunc(command[1:], func(arg string) bool { return strings.Contains(arg, place) }) {
				return list.Errorf(`%s has no %q; the command must load "{in}" and save to "{out}"`, name, place)
			}
		}
		return nil
	}}
}

// arguments returns a key whose value is any command.
func arguments(name string, into *[]string, example string) key {
	return key{name, func(list *yamlfile.Node) error {
		if list.Kind != yamlfile.Sequence {
			return list.Errorf("%s must be a list of arguments, as no shell splits it: %s", name, example)
		}
		for _, item := range list.Items {
			// YAML reads a bare {in} as a mapping.
			if len(item.Entries) == 1 && item.Entries[0].Value.Kind == yamlfile.Null {
				return item.Errorf(`put {%[1]s} in quotes, as "{%[1]s}"; YAML reads bare braces as a mapping`, item.Entries[0].Key.Text)
			}
		}
		return program(name, into, example).read(list)
	}}
}

// program returns a key whose value is a list of words, of which the first is not blank.
func program(name string, into *[]string, example string) key {
	return key{name, func(list *yamlfile.Node) (err error) {
		*into, err = list.Words(name)
		if err == nil && (len(*into) == 0 || isBlank((*into)[0])) {
			return list.Errorf("%s must start with a program, as in %s", name, example)
		}
		return err
	}}
}

// texts returns a key whose value is one text or a list of them, none blank.
func texts(name string, into *[]string, example string) key {
	return key{name, func(node *yamlfile.Node) (err error) {
		*into = []string{node.Text}
		if node.Kind != yamlfile.Scalar {
			*into, err = node.Words(name)
		}
		if err != nil || slices.ContainsFunc(*into, isBlank) {
			return node.Errorf("%s must list texts that are not blank, as in %s", name, example)
		}
		return nil
	}}
}

func exitCodes(name string, into *[]int, example int) key {
	return key{name, func(node *yamlfile.Node) error {
		items := node.Items
		if node.Kind != yamlfile.Sequence {
			items = []*yamlfile.Node{node}
		}
		*into = []int{}
		for _, item := range items {
			code, err := wholeNumber(item.Text)
			if err != nil || code < 0 {
				return item.Errorf("%s must list exit codes above 0, such as [%d]%s", name, example, insteadOf(item))
			}
			if code == 0 {
				return item.Errorf("%s cannot include 0, which means that the save loaded", name)
			}
			*into = append(*into, code)
		}
		return nil
	}}
}

func (t *Target) parseHome(text string) bool {
	t.RealHome = text == "real"
	return t.RealHome || text == "private"
}

func (t *Target) parseMemory(text string) bool {
	const least = 16 << 20
	// A size for reading stops at 2 GB, so gigabytes are read as megabytes and scaled.
	text, scale := strings.ToUpper(text), int64(1)
	if number, inGigabytes := strings.CutSuffix(text, "GB"); inGigabytes {
		text, scale = number+"MB", 1<<10
	}
	size, err := limit.ParseSize(text)
	t.Memory = int64(size) * scale
	return err == nil && t.Memory >= least
}

// A Canary is a harmless type that a save must not get built.
type Canary struct {
	// Names are what a save could call it, and Prints what the command prints when it builds one.
	Names  []string
	Prints string
}

func (c *Canary) read(mapping *yamlfile.Node) error {
	err := readKeys(mapping, "canary",
		key{"names", func(list *yamlfile.Node) (err error) {
			c.Names, err = list.Words("names")
			return err
		}},
		word("prints", &c.Prints, func(string) error { return nil }),
	)
	switch {
	case err != nil:
		return err
	case len(c.Names) == 0 || slices.Contains(c.Names, "") || isBlank(c.Prints):
		return mapping.Errorf("canary needs names and prints, as in {names: [Game.Canary], prints: CANARY BUILT}")
	case slices.ContainsFunc(c.Names, func(name string) bool { return strings.Contains(name, c.Prints) }):
		return mapping.Errorf("the canary's prints, %q, is part of its name, which a loader may print when it refuses it; choose other words", c.Prints)
	}
	return nil
}

func duration(name string, into *time.Duration) key {
	return scalar(name, "a time above 0 with its unit, such as 5s, 500ms or 2m", func(text string) bool {
		*into, _ = time.ParseDuration(strings.ReplaceAll(text, " ", "")) // 0 if it is none
		return *into > 0
	})
}

// An Environment is a player's machine that differs from this one by some variables.
type Environment struct {
	Name string
	// Variables are NAME=VALUE.
	Variables []string
}

func (t *Target) readEnvironments(mapping *yamlfile.Node) error {
	const example = "environments: {german: {LC_ALL: de_DE.UTF-8}, tokyo: {TZ: Asia/Tokyo}}"
	if mapping.Kind != yamlfile.Mapping {
		return mapping.Errorf("environments must name each one, as in %s", example)
	}
	for _, entry := range mapping.Entries {
		if len(entry.Value.Entries) == 0 {
			return entry.Key.Errorf("the environment %s needs its variables, as in %s", entry.Key.Text, example)
		}
		values := map[string]string{}
		for _, variable := range entry.Value.Entries {
			name := variable.Key.Text
			if name == "" || strings.ContainsAny(name, "=\x00") || variable.Value.Kind != yamlfile.Scalar || strings.Contains(variable.Value.Text, "\x00") {
				return variable.Key.Errorf("%q needs to be a variable's name with one value, as in %s", name, example)
			}
			values[name] = name + "=" + variable.Value.Text
		}
		t.Environments = append(t.Environments, Environment{entry.Key.Text, slices.Sorted(maps.Values(values))})
	}
	return nil
}
