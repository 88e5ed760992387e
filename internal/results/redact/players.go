package redact

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// AddSchema learns a version's names, which are public, and the text that inference took from its samples.
func (r *Redactor) AddSchema(s *schema.Schema) {
	r.hasPlayers = r.hasPlayers || s.Inferred
	types := s.Types()
	for _, t := range types {
		r.AddPublic(t.Name, t.Tag, t.Const.Text())
		r.AddPublic(t.SlotNames...)
		for _, f := range t.Fields {
			r.AddPublic(f.Default.Text())
			if s.Inferred && !isGamesOwn(f.Name) {
				addWords(r.likelyPublic, f.Name)
			} else {
				r.AddPublic(f.Name)
			}
		}
		for _, c := range t.Choices {
			r.AddPublic(c.Name)
		}
		for _, v := range t.Values {
			r.AddPublic(v.Text())
		}
		if !s.Inferred {
			continue
		}
		for _, v := range t.Seen {
			if slices.ContainsFunc(types, func(owner *schema.Type) bool { return owner.Key == t }) {
				r.addKey(v.Text(), t)
			} else {
				r.addValue(v, t)
			}
		}
	}
}

// AddPublic learns names that are the game's, whichever save has them too.
func (r *Redactor) AddPublic(names ...string) {
	for _, name := range names {
		addWords(r.public, name)
	}
}

// AddSave learns the text of a player's save. The format and the root may be nil, or wrong for it.
func (r *Redactor) AddSave(save formats.Save, format formats.Format, root *schema.Type) {
	r.hasPlayers = true
	if format != nil && !formats.IsOpaque(format) {
		value, err := formats.DecodeSave(format, save, root)
		r.addValue(value, root)
		if err == nil && !save.IsFolder() {
			return
		}
	}
	for _, file := range save.Files() {
		r.addFile(file.Data)
	}
}

func (r *Redactor) addFile(data []byte) {
	format := formats.DetectWithin(data, r.Reading)
	if value, err := format.Decode(data, nil); err == nil && !formats.IsOpaque(format) {
		r.addValue(formats.Unfolded(format, value), nil)
		return
	}
	if plain, err := formats.Plain(format, data); err == nil {
		data = plain
	}
	r.addBytes(data)
}

var (
	shortNumber = regexp.MustCompile(`^[-\d.,]{0,10}$`)
	// memberName is the form of a key that is taken for a field's name, where no schema says which it is.
	memberName = regexp.MustCompile(`^[\w$<>/:-]*$`)
	// slotName is the form of a file's name that is taken for the game's or a developer's.
	slotName = regexp.MustCompile(`^[\w.-]*$`)
)

func isGamesOwn(key string) bool { return infer.IsGameID(key) || shortNumber.MatchString(key) }

// addValue takes a nil type for a value that no schema describes.
func (r *Redactor) addValue(v schema.Value, t *schema.Type) {
	if t == nil {
		t = &schema.Type{Kind: schema.KindAny}
	}
	switch {
	case t.Kind == schema.KindOptional:
		r.addValue(v, t.Elem)
		return
	case t.Kind == schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			r.addValue(content, arm.Type)
			return
		}
	case v.Kind() != schema.StringValue:
	case t.Kind == schema.KindBytes:
		data, _ := base64.StdEncoding.DecodeString(v.Text()) // what is not base64 is still added as text
		r.addBytes(data)
		r.addText(v.Text())
	case t.Content == "" && t.Kind != schema.KindTime:
		r.addText(v.Text())
	}
	for _, item := range v.Items() {
		r.addValue(item, t.Elem)
	}
	for _, m := range v.Members() {
		r.addMember(m, t)
	}
}

func (r *Redactor) addMember(m schema.Member, owner *schema.Type) {
	switch field := owner.Field(m.Key); {
	case m.Key == "$type" || m.Key == "__type":
		// A serializer's name for a class, which stack traces have too.
	case field != nil:
		r.addValue(m.Value, field.Type)
	case owner.Kind == schema.KindMap:
		r.addKey(m.Key, owner.Key)
		r.addValue(m.Value, owner.Elem)
	default:
		if !memberName.MatchString(m.Key) {
			r.addText(m.Key)
		}
		r.addValue(m.Value, nil)
	}
}

func (r *Redactor) addKey(key string, t *schema.Type) {
	if !isGamesOwn(key) {
		r.addValue(schema.String(key), t)
	}
}

func (r *Redactor) addText(text string) {
	const mostWordsOfAName, shownOfABlob = 4, 2 << 10
	if len(text) > 2*shownOfABlob && !strings.Contains(text, " ") {
		text = text[:shownOfABlob] + text[len(text)-shownOfABlob:] // no excerpt has the middle
	}
	r.players.add(text)
	// A game may print only one word of a name.
	if strings.Count(text, " ") >= mostWordsOfAName {
		return
	}
	for word := range strings.FieldsSeq(text) {
		if first, _ := utf8.DecodeRuneInString(word); !unicode.IsLower(first) {
			r.players.add(word)
		}
	}
}

// addBytes learns whatever reads as text in data whose format is not known.
func (r *Redactor) addBytes(data []byte) {
	shortest := shortestWhole
	if !utf8.Valid(data) {
		shortest = 5 // shorter runs come by chance
	}
	r.addRuns(data, shortest)
	if bytes.IndexByte(data, 0) >= 0 {
		narrowed := bytes.ReplaceAll(bytes.ReplaceAll(data, []byte{0, 0}, []byte("\n")), []byte{0}, nil) // UTF-16
		r.addRuns(narrowed, shortest)
	}
}

func (r *Redactor) addRuns(data []byte, shortest int) {
	isBreak := func(c rune) bool { return !unicode.In(c, unicode.L, unicode.N) && !strings.ContainsRune(" .@_-'+", c) }
	for run := range bytes.FieldsFuncSeq(data, isBreak) {
		if utf8.RuneCount(run) < shortest {
			continue
		}
		r.addText(string(run))
		// In a line such as "name janedoe", the first word is the field's.
		if _, value, found := strings.Cut(string(run), " "); found {
			r.addText(value)
		}
	}
}

// AddFileNames is given the slash paths of one folder's saves, in order, once all text is known.
// One whose name may be a player's is from then on called by its number.
func (r *Redactor) AddFileNames(files []string) {
	for i, file := range files {
		folder, name := path.Split(file)
		stem := strings.TrimSuffix(name, path.Ext(name))
		if !slotName.MatchString(stem) || len(r.players.find(stem, r.isPublic)) > 0 {
			r.files = append(r.files, [2]string{file, fmt.Sprintf("%s[file %d]", folder, i+1)})
		}
	}
	// One name may be the start of another.
	slices.SortFunc(r.files, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
}

// isPublic spares numbers, and words that messages have whatever the save: a player who is called "game" is not found out by them.
func (r *Redactor) isPublic(words []string, whole bool) bool {
	const shortestPhrase = 8
	joined := strings.Join(words, "")
	switch {
	case r.public[joined]:
		return true
	case whole && len(joined) >= shortestPhrase:
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		isName := r.public[word] || (!whole && r.likelyPublic[word])
		return !isName && strings.ContainsFunc(word, unicode.IsLetter)
	})
}

// ownWords returns the words of the rules' catalogue, of the markers, and of runtimes' reports.
func ownWords() map[string]bool {
	words := map[string]bool{}
	addWords(words, "text file secret true false null none nil undefined error exception panic traceback line main module exit status json compatcheck")
	addWords(words, "corrupts loses puts leaves drops treats wraps hides vanishes seen real round whatever unconverted")
	for _, rule := range finding.All() {
		addWords(words, string(rule.Name)+" "+rule.Meaning+" "+rule.Fix)
	}
	return words
}

func addWords(words map[string]bool, text string) {
	f := fold(text)
	words[string(f.text)] = true
	for _, word := range f.words(0, len(f.text)) {
		words[word] = true
	}
}
