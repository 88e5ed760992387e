package config

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/yamlfile"
)

const resaveExample = `[python3, game.py, "{in}", "{out}"]`

func (t *Target) read(mapping *yamlfile.Node) error {
	err := readKeys(mapping, "target",
		command("resave", &t.Resave),
		word("go", &t.Go, t.checkGo),
		key{"serve", func(node *yamlfile.Node) error {
			return node.Errorf("serve targets are not supported yet; use resave or go")
		}},
		key{"refusal", t.readRefusal},
		key{"timeout", t.readTimeout},
	)
	if err == nil && t.Resave == nil && t.Go == "" {
		return mapping.Errorf("target needs resave (a command) or go (a package); leave target out to run only the static rules")
	}
	return err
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

func readCommand(list *yamlfile.Node, name string, into *[]string) error {
	if list.Kind != yamlfile.Sequence {
		return list.Errorf("%s must be a list of arguments, as no shell splits it: %s", name, resaveExample)
	}
	for _, item := range list.Items {
		// YAML reads a bare {in} as a mapping.
		if len(item.Entries) == 1 && item.Entries[0].Value.Kind == yamlfile.Null {
			return item.Errorf(`put {%[1]s} in quotes, as "{%[1]s}"; YAML reads bare braces as a mapping`, item.Entries[0].Key.Text)
		}
	}
	command, err := list.Words(name)
	if err != nil {
		return err
	}
	if len(command) == 0 || strings.TrimSpace(command[0]) == "" {
		return list.Errorf("%s must start with a program, as in %s", name, resaveExample)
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

func (t *Target) readRefusal(node *yamlfile.Node) error {
	items := node.Items
	if node.Kind != yamlfile.Sequence {
		items = []*yamlfile.Node{node}
	}
	t.Refusal = []int{}
	for _, item := range items {
		code, err := wholeNumber(item)
		if err != nil || code < 0 {
			return item.Errorf("refusal must list exit codes above 0, such as [%d]%s", defaultRefusal, insteadOf(item))
		}
		if code == 0 {
			return item.Errorf("refusal cannot include 0, which means that the save loaded")
		}
		t.Refusal = append(t.Refusal, code)
	}
	return nil
}

func (t *Target) readTimeout(node *yamlfile.Node) (err error) {
	t.Timeout, err = time.ParseDuration(strings.ReplaceAll(node.Text, " ", ""))
	if err != nil || t.Timeout <= 0 {
		return node.Errorf("timeout must be a time above 0 with its unit, such as 5s, 500ms or 2m%s", insteadOf(node))
	}
	return nil
}
