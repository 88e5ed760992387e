// Package content reads the ids that a game's content defines, and works out
// what has become of those that earlier releases had.
package content

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// A Source says where a catalogue's ids are, and what became of old ones.
type Source struct {
	Name    string
	File    string // absolute; "" if there is a Command
	Command []string
	// RealHome gives the command the user's home folder, in place of a private one.
	RealHome bool
	At       string   // a pattern for the ids; "" for a list's items or an object's keys
	Fields   []string // the members that make up an id
	Aliases  []Alias
	Pos      schema.Position
}

// An Alias says what the loader makes of an old id. With no To, the id is retired.
type Alias struct {
	From, To schema.Value
	Pos      schema.Position
}

// Read returns today's ids, each once. A command runs in dir.
func (s Source) Read(ctx context.Context, dir string, timeout time.Duration) ([]schema.Value, error) {
	ids, err := s.read(ctx, dir, timeout)
	if err != nil {
		return nil, fmt.Errorf("%s: the catalogue %s: %w", s.Pos, s.Name, err)
	}
	return ids, nil
}

func (s Source) read(ctx context.Context, dir string, timeout time.Duration) ([]schema.Value, error) {
	name := "the command's output"
	var data []byte
	var err error
	if s.File == "" {
		data, err = s.output(ctx, dir, timeout)
	} else if data, err = os.ReadFile(s.File); err != nil {
		err = shortpath.Error(shortpath.Of(s.File), err)
	} else {
		name = shortpath.Of(s.File)
	}
	if err != nil {
		return nil, err
	}
	document, err := s.parse(name, data)
	if err != nil {
		return nil, err
	}
	ids, err := s.idsIn(document)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return ids, nil
}

// parse goes by a file's extension, so that a damaged file is not taken for lines, and else by the text.
func (s Source) parse(name string, data []byte) (schema.Value, error) {
	data, err := textfile.UTF8(data)
	if err != nil {
		return schema.Value{}, fmt.Errorf("%s: %w", name, err)
	}
	lines, extension := linesOf(string(data)), strings.ToLower(filepath.Ext(s.File))
	value, err := json.Parse(data)
	switch {
	case err == nil && value.IsContainer():
		return value, nil
	case err != nil && extension == ".json":
		return value, fmt.Errorf("%s: %w", name, err)
	case extension == ".yaml" || extension == ".yml" || (len(lines) > 0 && startsYAML(lines[0].Text())):
		node, err := yamlfile.Parse(name, data)
		if err != nil {
			return schema.Value{}, err
		}
		return ValueOf(node), nil
	}
	return schema.List(lines...), nil
}

func startsYAML(line string) bool {
	return line == "---" || line == "-" || strings.HasPrefix(line, "- ") || strings.IndexAny(line, "[{") == 0 ||
		strings.HasSuffix(line, ":") || strings.Contains(line, ": ")
}

func linesOf(text string) (lines []schema.Value) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, schema.String(line))
		}
	}
	return lines
}

func (s Source) idsIn(document schema.Value) ([]schema.Value, error) {
	var ids Set
	for _, entry := range s.entriesIn(document) {
		id, err := s.ID(entry)
		if err != nil {
			return nil, err
		}
		ids.Add(id)
	}
	switch {
	case len(ids.List) > 0:
		return ids.List, nil
	case s.At != "":
		return nil, fmt.Errorf("there is nothing at %s", s.At)
	}
	return nil, errors.New("there are no ids in it")
}

func (s Source) entriesIn(document schema.Value) []schema.Value {
	if s.At == "" {
		return s.partsOf(document)
	}
	var entries []schema.Value
	for _, pointer := range document.Find(s.At) {
		// A pointer to one list or table of ids stands for all that is in it.
		if found := document.At(pointer); found.Kind() == schema.ListValue || (pointer == s.At && s.Fields == nil && !isScalar(found)) {
			entries = append(entries, s.partsOf(found)...)
		} else {
			entries = append(entries, found)
		}
	}
	return entries
}

func (s Source) partsOf(v schema.Value) []schema.Value {
	parts := v.Items()
	for _, m := range v.Members() {
		if s.Fields == nil {
			m.Value = schema.String(m.Key)
		}
		parts = append(parts, m.Value)
	}
	return parts
}

// ID returns the id of an entry of the catalogue.
func (s Source) ID(entry schema.Value) (schema.Value, error) {
	if s.Fields == nil {
		if !isScalar(entry) {
			return entry, fmt.Errorf("%s is not an id; point at text or a number, as in at: /*/id, or name an id's parts with fields", entry.Brief())
		}
		return entry, nil
	}
	members := make([]schema.Member, len(s.Fields))
	for i, name := range s.Fields {
		members[i] = (schema.Member{Key: name, Value: entry.Get(name)})
		if !isScalar(members[i].Value) {
			return entry, fmt.Errorf("%s has no text or number named %q", entry.Brief(), name)
		}
	}
	return schema.Object(members...), nil
}

func isScalar(v schema.Value) bool {
	_, isNumber := v.Float()
	return isNumber || v.Kind() == schema.StringValue
}

// ValueOf reads YAML as ids are written: a word is a number only if that keeps its spelling.
func ValueOf(node *yamlfile.Node) schema.Value {
	switch node.Kind {
	case yamlfile.Sequence:
		items := make([]schema.Value, len(node.Items))
		for i, item := range node.Items {
			items[i] = ValueOf(item)
		}
		return schema.List(items...)
	case yamlfile.Mapping:
		members := make([]schema.Member, len(node.Entries))
		for i, entry := range node.Entries {
			members[i] = schema.Member{Key: entry.Key.Text, Value: ValueOf(entry.Value)}
		}
		return schema.Object(members...)
	case yamlfile.Scalar:
		if n, ok := schema.Number(node.Text); ok && !node.Quoted && n.String() == node.Text {
			return n
		}
		return schema.String(node.Text)
	default:
		return schema.Null()
	}
}

// output runs the command, which may well be the game, and returns what it printed.
func (s Source) output(ctx context.Context, dir string, timeout time.Duration) ([]byte, error) {
	private, err := home.New(s.RealHome)
	if err != nil {
		return nil, err
	}
	defer private.Discard()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout bytes.Buffer
	stderr, name := process.NewOutput(), strings.Join(s.Command, " ")
	program, err := process.FindProgram(s.Command[0], dir)
	if err != nil {
		return nil, fmt.Errorf("cannot start %q: %w", name, err)
	}
	cmd := exec.Command(program, s.Command[1:]...) //nolint:noctx // the whole tree is ended below
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, stderr
	cmd.Env = append(cmd.Environ(), private.Variables(nil)...)
	tree, err := process.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %q: %w", name, process.ExplainStart(program, err))
	}
	defer context.AfterFunc(limited, tree.Kill)()
	switch err := tree.Wait(); {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("%q did not finish within %v", name, timeout)
	default:
		return nil, fmt.Errorf("%q failed: %w%s", name, err, strings.TrimRight("\n"+private.Hide(stderr.String()), "\r\n"))
	}
}
