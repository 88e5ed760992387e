package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/compatcheck/compatcheck/schema"
)

var wellKnownShapes = map[string]string{
	"x y": "Vector2", "x y z": "Vector3", "w x y z": "Vector4", "b g r": "Color", "a b g r": "Color",
	"height width": "Size", "height width x y": "Rect", "h w x y": "Rect", "pitch roll yaw": "Rotation",
}

func wellKnownName(p *place) string {
	if p.form != structForm {
		return ""
	}
	fields := mapped(p.memberNames(), plain)
	if slices.Contains(fields, "year") && slices.Contains(fields, "month") && slices.Contains(fields, "day") && len(fields) <= 9 {
		return "Timestamp"
	}
	slices.Sort(fields)
	if strings.Join(fields, "") == "wxyz" && strings.Contains(plain(p.name), "rot") {
		return "Quaternion"
	}
	return wellKnownShapes[strings.Join(fields, " ")]
}

// nameTypes names the types alike in every version.
func nameTypes(root *place) {
	taken := map[string]bool{"Null": true, "True": true, "False": true} // values in YAML
	repeats := map[string]int{}
	for _, p := range root.reachable() {
		if !needsName(p) {
			continue
		}
		name := suggestedName(p)
		switch outer := namedAncestor(p); {
		case !taken[name] || wellKnownName(p) != "":
		case p.role == armRole && strings.HasSuffix(outer, name):
			name = outer + "Fields"
		case p.role == fieldRole && wrapperWords.has(plain(p.name)):
			name += pascalCase(Words(p.name))
		case !strings.Contains(name, outer):
			name = strings.TrimSuffix(outer, "Fields") + name
		}
		p.typeName = name
		for taken[p.typeName] {
			repeats[name]++
			p.typeName = name + "_" + strconv.Itoa(1+repeats[name])
		}
		taken[p.typeName] = true
	}
}

// needsName picks the types to define under "types". Each cycle has one.
func needsName(p *place) bool {
	// A definition cannot stand inside angle brackets.
	isArgument := p.role == contentRole || p.seen.some(func(v schema.Value) bool { return classOf(v) == 0 })
	switch {
	case p.shapeless:
		return false
	case p.form == unionForm:
		return true
	case p.form != structForm:
		return isArgument && p.seen.class() == text && looksLikeEnum(p.name, p.seen.only(text))
	case p.role == armRole:
		return (p.shared && len(p.members) > 1) || p.referred || (len(p.members) > 1 && len(p.parent.resolved().members) > 1)
	}
	return isArgument || p.member(linkKey) == nil || len(p.members) > 1
}

func namedAncestor(p *place) string {
	for outer := p.parent; outer != nil; outer = outer.parent {
		if name := outer.resolved().typeName; name != "" {
			return name
		}
	}
	return ""
}

func suggestedName(p *place) string {
	if name := wellKnownName(p); name != "" {
		return name
	}
	if p.form == unionForm && len(p.members) == 1 && slices.Contains(classKeys, p.tag) {
		return pascalCase(Words(className(p.members[0].name)))
	}
	source, isContent := p, false
	for source.parent != nil && (source.role == contentRole || source.name == "" || wrapperWords.has(plain(source.name))) {
		isContent = isContent || source.role == contentRole
		source = source.parent
	}
	name := Words(source.name)
	if source.role == armRole {
		name = Words(className(source.name))
		if source.parent.numbered {
			name = slices.Concat(Words(source.parent.resolved().typeName), name)
		}
	}
	switch last := len(name) - 1; {
	case !isContent:
	case source.parent == nil:
		name = []string{"record"}
	case last >= 0 && singular(name[last]) != name[last]:
		name[last] = singular(name[last])
	default:
		name = append(name, "entry")
	}
	if source != p && !isContent && p.role == fieldRole && source.resolved().typeName != "" {
		name = append(name, plain(p.name))
	}
	return pascalCase(name)
}

// className cuts "Game.Items.Sword, Assembly" down to "Sword".
func className(tag string) string {
	if end := strings.IndexAny(tag, ",`[<"); end > 0 {
		tag = tag[:end]
	}
	tag = strings.TrimSuffix(strings.TrimSuffix(tag, ".gd"), ".tscn")
	return tag[strings.LastIndexAny(tag, ".+/:")+1:]
}

func pascalCase(parts []string) string {
	const longest = 48
	var name []rune
	for _, part := range parts {
		for i, r := range part {
			if i == 0 {
				r = unicode.ToUpper(r)
			}
			if r <= unicode.MaxASCII && len(name) < longest {
				name = append(name, r)
			}
		}
	}
	if len(name) == 0 || !unicode.IsUpper(name[0]) {
		return "Type" + string(name)
	}
	return string(name)
}

var wordPattern = regexp.MustCompile(`\p{Lu}+s?\b|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)

// A run of capitals ends where the next word starts: HTTPPort is HTTP and Port.
var wordStart = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// Words splits a name in any style into lower-case words, less the m of m_Name.
func Words(name string) []string {
	spaced := wordStart.ReplaceAllString(strings.TrimPrefix(name, "m_"), "$1 $2")
	return mapped(wordPattern.FindAllString(spaced, -1), strings.ToLower)
}

// plain returns a name without its style: save_time and SaveTime give savetime.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ('0' <= r && r <= '9') || unicode.IsLower(r) || (r > unicode.MaxASCII && unicode.Is(unicode.Lo, r)):
			return r
		case unicode.IsUpper(r):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimPrefix(name, "m_"))
}

func lastWord(name string) string {
	if all := Words(name); len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

// A vocabulary is a list of plain words.
type vocabulary []string

func (v vocabulary) has(word string) bool { return slices.Contains(v, word) }

// ends reports whether a name's last word is one of these. It splits few names, as that is slow.
func (v vocabulary) ends(name string) bool {
	joined := plain(name)
	return slices.ContainsFunc(v, func(word string) bool { return strings.HasSuffix(joined, word) }) && v.has(lastWord(name))
}

func vocabularyOf(spaced string) vocabulary { return strings.Fields(spaced) }

func singular(word string) string {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(word, e) })
	}
	switch {
	case word == "children":
		return "child"
	case len(word) < 4 || !endsIn("s") || endsIn("ss", "us", "is"):
		return word
	case endsIn("ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsIn("sses", "xes", "ches", "shes"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}

// sortedSet returns each name once, in order.
func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

var gameID = regexp.MustCompile(`^[a-z][\w/:-]*$`)

// IsGameID reports whether a map's key has the form of one of the game's own, such as iron_sword, and so is no player's text.
func IsGameID(key string) bool { return gameID.MatchString(key) }

// IsSameName reports whether two keys differ only in style, as maxHp and max_hp do.
func IsSameName(a, b string) bool { return plain(a) == plain(b) }
