package compiled

import (
	"cmp"
	"debug/dwarf"
	"strings"
)

// A declaration is a function, a class or a namespace.
type declaration struct {
	name         string
	line         int
	isFunction   bool
	isArtificial bool
	// origin, if it is not 0, is the entry that holds whatever this one leaves out.
	parent, origin dwarf.Offset
}

type declarations map[dwarf.Offset]declaration

// longestChain ends a circle of references in a damaged file.
const longestChain = 16

func (ds declarations) note(entry *dwarf.Entry, parent dwarf.Offset) {
	d := declaration{parent: parent}
	switch entry.Tag {
	case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine:
		d.isFunction = true
	case dwarf.TagNamespace, dwarf.TagClassType, dwarf.TagStructType, dwarf.TagUnionType:
	default:
		return
	}
	d.name, _ = entry.Val(dwarf.AttrName).(string)
	d.isArtificial, _ = entry.Val(dwarf.AttrArtificial).(bool)
	d.origin, _ = cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
	number, _ := entry.Val(dwarf.AttrDeclLine).(int64)
	d.line = int(number)
	ds[entry.Offset] = d
}

// resolve fills in a declaration from its origins.
func (ds declarations) resolve(entry dwarf.Offset) declaration {
	d := ds[entry]
	for i := 0; i < longestChain && d.origin != 0; i++ {
		origin := ds[d.origin]
		d.name, d.line = cmp.Or(d.name, origin.name), cmp.Or(d.line, origin.line)
		d.isArtificial = d.isArtificial || origin.isArtificial
		d.parent, d.origin = origin.parent, origin.origin
	}
	return d
}

// isImplicit reports whether the compiler wrote a function, such as a copy constructor. GCC says that of lambdas too.
func (ds declarations) isImplicit(entry dwarf.Offset) bool {
	d := ds.resolve(entry)
	return d.isArtificial && !ds.isLambda(d)
}

func (ds declarations) isLambda(d declaration) bool {
	return strings.HasPrefix(d.name, "operator()") && plainName(ds.resolve(d.parent).name) == ""
}

// qualified returns a function's name after those of its classes and namespaces, or "" for a lambda.
func (ds declarations) qualified(d declaration) string {
	if ds.isLambda(d) {
		return ""
	}
	name := plainName(d.name)
	for range longestChain {
		d = ds.resolve(d.parent)
		if d.isFunction {
			break
		}
		if outer := plainName(d.name); outer != "" {
			name = outer + "::" + name
		}
	}
	return name
}

// plainName leaves out a template's arguments.
func plainName(name string) string {
	const operator = "operator"
	symbols := 0
	if rest, isOperator := strings.CutPrefix(name, operator); isOperator {
		symbols = len(name) - len(strings.TrimLeft(rest, "<=>"))
	}
	arguments := strings.IndexByte(name[symbols:], '<')
	if arguments < 0 {
		return name
	}
	return strings.TrimSpace(name[:symbols+arguments])
}
