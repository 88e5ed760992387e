package config

import (
	"errors"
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
		key{"environments", t.readEnvironments},
		key{"home", t.readHome},
		key{"memory", t.readMemory},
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
	case t.Serve == nil && t.Startup != 0:
		return mapping.Errorf("startup is for a serve target; timeout covers the start of a resave command")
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
	if strings.TrimSpace(pkg) == "" || strings.HasPrefix(pkg, "-") {
		return errors.New("go must name a package, such as ./save")
	}
	return nil
}

// command returns a key whose value is a command that reads {in} and writes {out}.
func command(name string, into *[]string) key {
	return key{name, func(list *yamlfile.Node) error { return readCommand(list, name, into) }}
}

// arguments returns a key whose value is any command.
func arguments(name string, into *[]string, example string) key {
	return key{name, func(list *yamlfile.Node) (err error) {
		*into, err = readArguments(list, name, example)
		return err
	}}
}

func readArguments(list *yamlfile.Node, name, example string) ([]string, error) {
	if list.Kind != yamlfile.Sequence {
		return nil, list.Errorf("%s must be a list of arguments, as no shell splits it: %s", name, example)
	}
	for _, item := range list.Items {
		// YAML reads a bare {in} as a mapping.
		if len(item.Entries) == 1 && item.Entries[0].Value.Kind == yamlfile.Null {
			return nil, item.Errorf(`put {%[1]s} in quotes, as "{%[1]s}"; YAML reads bare braces as a mapping`, item.Entries[0].Key.Text)
		}
	}
	command, err := list.Words(name)
	if err == nil && (len(command) == 0 || strings.TrimSpace(command[0]) == "") {
		err = list.Errorf("%s must start with a program, as in %s", name, example)
	}
	return command, err
}

func readCommand(list *yamlfile.Node, name string, into *[]string) error {
	command, err := readArguments(list, name, resaveExample)
	if err != nil {
		return err
	}
	if len(command) == 1 && strings.Contains(command[0], "{in}") {
		return list.Errorf("%s has the whole command as one item; no shell splits it, so list each argument: %s", name, resaveExample)
	}
	for _, place := range []string{"{in}", "{out}"} {
		if !slices.ContainsFunc(command[1:], func(arg string) bool { return strings.Contains(arg, place) }) {
			return list.Errorf(`%s has no %q; the command must load "{in}" and save to "{out}"`, name, place)
		}
	}
	*into = command
	return nil
}

func exitCodes(name string, into *[]int, example int) key {
	return key{name, func(node *yamlfile.Node) error {
		items := node.Items
		if node.Kind != yamlfile.Sequence {
			items = []*yamlfile.Node{node}
		}
		*into = []int{}
		for _, item := range items {
			code, err := wholeNumber(item)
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

func (t *Target) readHome(node *yamlfile.Node) error {
	if node.Text != "private" && node.Text != "real" {
		return node.Errorf("home must be private or real%s", insteadOf(node))
	}
	t.RealHome = node.Text == "real"
	return nil
}

func (t *Target) readMemory(node *yamlfile.Node) error {
	const least = 16 << 20
	// A size for reading stops at 2 GB, so gigabytes are read as megabytes and scaled.
	text, scale := strings.ToUpper(node.Text), int64(1)
	if number, inGigabytes := strings.CutSuffix(text, "GB"); inGigabytes {
		text, scale = number+"MB", 1<<10
	}
	size, err := limit.ParseSize(text)
	t.Memory = int64(size) * scale
	if err != nil || t.Memory < least {
		return node.Errorf("memory must be a size of 16MB or more with its unit, such as 512MB or 4GB%s", insteadOf(node))
	}
	return nil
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
	case len(c.Names) == 0 || slices.Contains(c.Names, "") || strings.TrimSpace(c.Prints) == "":
		return mapping.Errorf("canary needs names and prints, as in {names: [Game.Canary], prints: CANARY BUILT}")
	case slices.ContainsFunc(c.Names, func(name string) bool { return strings.Contains(name, c.Prints) }):
		return mapping.Errorf("the canary's prints, %q, is part of its name, which a loader may print when it refuses it; choose other words", c.Prints)
	}
	return nil
}

func duration(name string, into *time.Duration) key {
	return key{name, func(node *yamlfile.Node) (err error) {
		*into, err = time.ParseDuration(strings.ReplaceAll(node.Text, " ", ""))
		if err != nil || *into <= 0 {
			return node.Errorf("%s must be a time above 0 with its unit, such as 5s, 500ms or 2m%s", name, insteadOf(node))
		}
		return nil
	}}
}
