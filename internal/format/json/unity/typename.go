package unity

import (
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// bareTypeName returns a .NET type name without its assembly, or those of its
// generic arguments, which change with the runtime and with every build.
func bareTypeName(name string) string {
	var bare strings.Builder
	// A comma ends a name at the top and in an argument's own brackets. In other brackets it parts arguments or an array's ranks.
	qualified := []bool{true}
	inAssembly, last := false, rune(0)
	for _, r := range name {
		top := len(qualified) - 1
		switch {
		case r == ']' && top > 0:
			qualified, inAssembly = qualified[:top], false
			last = r
			if qualified[:top+1][top] {
				continue
			}
		case inAssembly || r == ' ':
			continue
		case r == ',' && qualified[top]:
			inAssembly = true
			continue
		case r == '[':
			opensArgument := !qualified[top] && (last == '[' || last == ',')
			qualified, last = append(qualified, opensArgument), r
			if opensArgument {
				continue
			}
		}
		bare.WriteRune(r)
		last = r
	}
	if keyword, isShort := keywords[bare.String()]; isShort {
		return keyword
	}
	return bare.String()
}

// Easy Save 3 writes either name, depending on its release.
var keywords = map[string]string{
	"System.Boolean": "bool", "System.Byte": "byte", "System.SByte": "sbyte", "System.Char": "char", "System.String": "string",
	"System.Int16": "short", "System.UInt16": "ushort", "System.Int32": "int", "System.UInt32": "uint",
	"System.Int64": "long", "System.UInt64": "ulong", "System.Single": "float", "System.Double": "double", "System.Decimal": "decimal",
}

func hasAssembly(name string) bool {
	return strings.Contains(name[strings.LastIndexByte(name, ']')+1:], ",")
}

func isTypeKey(key string) bool { return key == typeKey || key == easyTypeKey }

func sameType(a, b schema.Value) bool {
	return a.Text() != "" && (a.Text() == b.Text() || bareTypeName(a.Text()) == bareTypeName(b.Text()))
}
