package acceptance

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

const unrealArgument = "resave-unreal"

func init() {
	if len(os.Args) == 5 && os.Args[1] == unrealArgument {
		os.Exit(resaveUnreal(os.Args[2], os.Args[3], os.Args[4]))
	}
}

// resaveUnreal loads as the engine does, and writes what is not at its default in another order.
func resaveUnreal(bug, in, out string) int {
	const refused = 65
	data, _ := os.ReadFile(in)
	save, err := gvas.Codec{}.Decode(data, nil)
	if err != nil && bug == "trusts-the-file" {
		panic(err)
	}
	if err != nil || !save.Get("properties").Exists() {
		fmt.Fprintln(os.Stderr, "cannot load:", err)
		return refused
	}
	loaded := save.Get("properties")
	if old := loaded.Get("Hp"); old.Exists() && bug != "ignores-the-old-name" {
		loaded = loaded.With("Health", old)
	}
	if bug == "drops-a-flag" {
		loaded = loaded.With("Music", schema.Value{})
	}
	defaults, _ := json.Parse([]byte(`{"Health":100,"Hard":false,"Music":true,"Bag":[],"Name":""}`))
	var written []schema.Member
	for _, m := range slices.Backward(defaults.Members()) {
		if v := loaded.Get(m.Key); v.Exists() && !v.Equal(m.Value) {
			written = append(written, schema.Member{Key: m.Key, Value: v})
		}
	}
	data, err = (gvas.Codec{}).Encode(save.With("properties", schema.Object(written...)), nil)
	if err != nil || os.WriteFile(out, data, 0o600) != nil {
		return 1
	}
	return 0
}

func unrealProject(t *testing.T, bug string, handWritten bool) project {
	p := project{t: t, dir: t.TempDir()}
	for file, properties := range map[string]string{
		"old.sav": `{"Hp":100,"Hard":true,"Music":false,"Bag":[4,5],"Name":"Ada"}`,
		"new.sav": `{"Health":55,"Hard":true,"Music":false,"Bag":[6],"Name":"Bo"}`,
	} {
		v, err := json.Parse([]byte(`{"properties":` + properties + `}`))
		require.NoError(t, err)
		data, err := gvas.Codec{}.Encode(v, nil)
		require.NoError(t, err)
		p.write(file, string(data))
	}
	self, err := os.Executable()
	require.NoError(t, err)
	p.mustRun("init", "old.sav", "new.sav", "--", self, unrealArgument, bug, "{in}", "{out}")
	if !handWritten {
		p.apply(patch{"compat/new/schema.yaml", "Health: {", "Health: {was: Hp, "})
		return p
	}
	const fields = "root: Hero\ntypes:\n  Hero:\n    fields: {Hp: int32, Hard: bool, Music: bool, Bag: list<int32>, Name: string}\n"
	p.write("compat/old/schema.yaml", fields)
	p.write("compat/new/schema.yaml", strings.Replace(fields, "Hp: int32", "Health: {type: int32, was: Hp}", 1))
	for _, version := range []string{"old", "new"} {
		require.NoError(t, os.RemoveAll(p.dir+"/compat/"+version+"/saves"))
	}
	return p
}

func TestUnrealLoader(t *testing.T) {
	for _, c := range []struct {
		bug, only, found string
		long             bool
	}{
		{"none", "schema,roundtrip,forward", "", false},
		{"ignores-the-old-name", "forward", "forward/lost /Health", false},
		{"drops-a-flag", "roundtrip", "roundtrip/lost /Music", true},
		{"none", "hostile", "", true},
		{"trusts-the-file", "hostile", "hostile/crash", true},
	} {
		for _, handWritten := range []bool{false, true} {
			t.Run(fmt.Sprint(c.bug, " ", c.only, " by hand ", handWritten), func(t *testing.T) {
				if (c.long || handWritten) && os.Getenv("COMPATCHECK_LONG") == "" {
					t.Skip("starts many processes; set COMPATCHECK_LONG")
				}
				result := unrealProject(t, c.bug, handWritten).check("--only", c.only, "--cases", "12")
				if c.found == "" {
					assert.Empty(t, result.Findings, describe(result))
					return
				}
				require.Len(t, result.Findings, 1, describe(result))
				assert.Contains(t, string(result.Findings[0].Rule)+" "+strings.TrimPrefix(result.Findings[0].Path, "/properties"), c.found)
			})
		}
	}
}
