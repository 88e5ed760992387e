package godot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// config reads a ConfigFile. Keys before any section are in the one named "", and a section with no keys is none.
func (p *parser) config() schema.Value {
	p.isConfig = true
	p.enter() // the root and a section are two levels of the value
	p.enter()
	var names []string
	sections := map[string][]schema.Member{}
	for name := ""; !p.atEnd(); {
		if p.peek() == '[' {
			name = p.section()
			continue
		}
		if sections[name] == nil {
			names = append(names, name)
		}
		sections[name] = append(sections[name], p.assignment())
	}
	members := make([]schema.Member, len(names))
	for i, name := range names {
		members[i] = schema.Member{Key: name, Value: schema.Object(sections[name]...)}
	}
	return configFile.On(schema.Object(members...))
}

var (
	sectionLine = regexp.MustCompile(`^\[((?:\\\]|[^\]\n\x00])*)\]`)
	bareKey     = regexp.MustCompile(`^[^\x00-\x20\x7f-\x{10ffff}=";\[\]{]+$`)
)

func (p *parser) section() string {
	match := sectionLine.FindSubmatch(p.Rest())
	if match == nil {
		p.failf("the name of a section does not end on its line")
		return ""
	}
	name := strings.ReplaceAll(strings.Trim(string(match[1]), " \t\r"), `\]`, "]")
	if !canNameSection(name) {
		p.failf("%.40q cannot name a section", name)
		return ""
	}
	p.Offset += len(match[0])
	p.sections++
	p.leavesLayout = p.leavesLayout || (!p.startsWith("\n\n") && !p.startsWith("\r\n\r\n"))
	return name
}

func canNameSection(name string) bool {
	if resourceStart.MatchString("[" + name) {
		return false
	}
	return name != "" && name == strings.Trim(name, " \t\r") && !strings.ContainsAny(name, "\n\x00") && !strings.HasSuffix(name, `\`)
}

// assignment reads a key and its value.
func (p *parser) assignment() schema.Member {
	var key string
	isIndented := p.Offset > 0 && p.Data[p.Offset-1] != '\n'
	if p.peek() == '"' {
		key = p.text()
	} else {
		key = p.while(func(b byte) bool { return !strings.ContainsRune("=\";{\r\n\x00", rune(b)) })
		p.Offset -= len(key)
		key = strings.TrimRight(key, " \t")
		p.Offset += len(key)
	}
	if key == "" {
		p.expected("a key")
	}
	p.leavesLayout = p.leavesLayout || isIndented || !p.startsWith("=") || p.startsWith("= ")
	p.while(isBlank)
	if !p.startsWith("=") {
		p.expected("'='")
	}
	p.expect('=')
	p.while(isBlank)
	if p.Left() > 0 && p.Data[p.Offset] < ' ' { // Godot would take the next line for the value
		p.expected("a value")
	}
	m := schema.Member{Key: key, Value: p.value()}
	if p.Err == nil {
		p.keys++
	}
	return m
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func (p *printer) config(v schema.Value) {
	sections := slices.Clone(v.Members())
	slices.SortStableFunc(sections, func(a, b schema.Member) int { return min(len(a.Key), 1) - min(len(b.Key), 1) })
	for i, s := range sections {
		if len(s.Value.Members()) == 0 || (s.Key != "" && !canNameSection(s.Key)) {
			p.note(fmt.Errorf("a ConfigFile cannot have the section %.40q with %s", s.Key, s.Value.Brief()))
		}
		if s.Key != "" {
			p.put("\n"[:min(i, 1)], "[", strings.ReplaceAll(s.Key, "]", `\]`), "]\n\n")
		}
		p.assignments(s.Value.Members(), "=")
	}
}

func (p *printer) assignments(members []schema.Member, equals string) {
	for _, m := range members {
		switch {
		case m.Key == "":
			p.note(fmt.Errorf("the value %s has no key", m.Value.Brief()))
		case bareKey.MatchString(m.Key):
			p.put(m.Key)
		default:
			p.put(p.quoted(m.Key))
		}
		p.put(equals)
		p.value(m.Value)
		p.put("\n")
	}
}
