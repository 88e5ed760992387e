package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// expect takes an empty answer for text that stays as it is.
func expect(t *testing.T, r *redact.Redactor, answers map[string]string) {
	t.Helper()
	for text, want := range answers {
		if want == "" {
			want = text
		}
		assert.Equal(t, want, r.Text(text))
		assert.Equal(t, want, r.Text(want), "a second time")
	}
}

func TestSecrets(t *testing.T) {
	r := redact.New()
	r.AddVariables([]string{
		"DEPLOY_TOKEN=tok_9fK2mQ7xLp04ZrTbW1", `db_password=c"o\r<r>éct!`, "SIGNING_KEY=first-row-Qx7\nsecond-row-Zk9", "STORE_PIN=4711",
		"DATABASE_URL=postgres://app:wombat99@db.invalid/x", "ODD_SECRET=!$%^*()", "KEYBOARD=dvorak", "USE_AUTH=true", "KEY_FILE=" + t.TempDir(), "PWD=build-folder",
	})
	expect(t, r, map[string]string{
		"sent tok_9fK2mQ7xLp04ZrTbW1.":                 "sent [secret].",
		"cut tok_9f…":                                  "cut [secret]…",
		"… 9 bytes left out …\nZrTbW1 end":             "… 9 bytes left out …\n[secret] end",
		"-ptok_9fK2mQ7xLp04ZrTbW1":                     "-[secret]",
		`{"x": "c\"o\\r\u003cr\u003e\u00e9ct"}`:        `{"x": "[secret]"}`,
		`'first-row-Qx7\nsecond-row-Zk9'`:              `'[secret]'`,
		"  second-row-Zk9\n":                           "  [secret]\n",
		"pin 4711, not 47110":                          "pin [secret], not 47110",
		"login failed with wombat99":                   "login failed with [secret]",
		"got !$%^*() back":                             "got [secret] back",
		"OTHER_MACHINES_TOKEN=two words\nLANG=C":       "OTHER_MACHINES_TOKEN=[secret]\nLANG=C",
		"{'UNSEEN_API_KEY': 'a b', 'TERM': 'xterm'}":   "{'UNSEEN_API_KEY': '[secret]', 'TERM': 'xterm'}",
		"fetching https://ci:unseen@host.invalid/repo": "fetching https://ci:[secret]@host.invalid/repo",
		"dvorak is true in build-folder, KeyError: 1":  "",
	})
}

func TestHomeFolders(t *testing.T) {
	t.Setenv("HOME", "/srv/people/ann")
	t.Setenv("USERPROFILE", `D:\Profiles\Ann Lee`)
	expect(t, redact.New(), map[string]string{
		"open /srv/people/ann/game: denied":       "open ~/game: denied",
		"../../srv/people/ann/x":                  "~/x",
		`"\/srv\/people\/ann\/x"`:                 `"~\/x"`,
		`d:\\profiles\\ann lee\\game.exe`:         `~\\game.exe`,
		"file:///D:/Profiles/Ann%20Lee/a.js":      "file://~/a.js",
		`in C:\Users\Bo Chen\src\Save.cs:line 3`:  `in ~\src\Save.cs:line 3`,
		`C:/Users/bo is missing`:                  `~ is missing`,
		`File "/home/builder/game.py", line 3`:    `File "~/game.py", line 3`,
		"\t/Users/bo/go/save.go:31":               "\t~/go/save.go:31",
		"OLDPWD=/home/builder":                    "OLDPWD=~",
		"/srv/people/anna/x":                      "",
		"with 1 at /home/rooms/* in /root/Scene2": "",
		"compat/home/slot/a.json":                 "",
	})
}

const playersSave = `{"owner": "Zoë Quill", "contact": "zq.private@mail.invalid", "pet": "Biscuit", "lord": "山田太郎", "mode": "game", "build": "1.2",
"diary": "Met the ferryman behind the old mill.\nHe owes me.", "friends": {"Rafe Okoro": 3}}`

func knowing(saves ...string) *redact.Redactor {
	r := redact.New()
	for _, save := range saves {
		r.AddSave(formats.SingleFile([]byte(save)), nil, nil)
	}
	return r
}

func TestPlayersText(t *testing.T) {
	expect(t, knowing(playersSave, "nick=moonpetal\ngold=5\n", "\xff\x01T\x00a\x00m\x00s\x00i\x00n\x00\x00\x00"), map[string]string{
		"cannot load Zoë Quill with BISCUIT":      "cannot load [text 1] with [text 2]",
		`"Zo\u00eb Quill" or b'Zo\xc3\xab Quill'`: `"[text 1]" or b'[text 1]'`,
		"hello, Quill":                                       "hello, [text 1]",
		`near "zq.private`:                                   `near "[text 1]`,
		`..."rryman behind the ol"...`:                       `..."[text 1]"...`,
		`{"pet":"Bis… (3 in all)`:                            `{"pet":"[text 1]… (3 in all)`,
		"勇者山田太郎は":                                            "勇者[text 1]は",
		"no entry for Rafe Okoro":                            "no entry for [text 1]",
		"moonpetal and Tamsin":                               "[text 1] and [text 2]",
		"write to unseen@mail.invalid":                       "write to [text 1]",
		"The game loses the owner's biscuits in version 1.2": "",
		"  at Biscuit.Load() in Pets.cs:line 3":              "",
		"main.(*Biscuit).Load\n\tpets@v1.2.0/biscuit.go:9":   "",
	})
}

func TestAFindingKeepsWhatShowsItsFault(t *testing.T) {
	for name, c := range map[string]struct{ found, want finding.Finding }{
		"its own value": {
			finding.Finding{Path: "/pet", Saved: `pet: "Biscuit"`, Loaded: `pet: ""`, Output: "Zoë Quill has no Biscuit"},
			finding.Finding{Path: "/pet", Saved: `pet: "Biscuit"`, Loaded: `pet: ""`, Output: "[text 1] has no Biscuit"},
		},
		"a subtree's shape": {
			finding.Finding{Path: "/a", Saved: `a: ["Biscuit","Quill",7]`, Loaded: `a: ["Quill","Biscuit"]`, Declare: `{drop: 'value == "Quill"'}`},
			finding.Finding{Path: "/a", Saved: `a: ["[text 1]","[text 2]",7]`, Loaded: `a: ["[text 2]","[text 1]"]`},
		},
		"a key": {
			finding.Finding{Path: "/friends/*", At: "/friends/Rafe Okoro", Saved: "Rafe Okoro: 3"},
			finding.Finding{Path: "/friends/*", At: "/friends/*", Saved: "[text 1]: 3"},
		},
		"what a crash needs": {
			finding.Finding{Path: "/pet", Needs: []string{`/pet = "Biscuit"`, `/owner = "Zoë Quill"`, "/gold = 3"}},
			finding.Finding{Path: "/pet", Needs: []string{`/pet = "Biscuit"`, `/owner = "[text 1]"`, "/gold = 3"}},
		},
	} {
		knowing(playersSave).Value(&c.found)
		assert.Equal(t, c.want, c.found, name)
	}
}

func TestWhatASchemaTells(t *testing.T) {
	s, err := schema.Parse("schema.yaml", []byte(`
inferred: true
root: Save
types:
  Calling: {enum: [Tinker, Ranger]}
  Save:
    fields:
      calling: Calling
      nick: {type: string, seen: [Thistle, Ranger, TopScorer99]}
      Thistle: int32
      TopScore: int32
`))
	require.NoError(t, err)
	r := redact.New()
	r.AddSchema(s)
	expect(t, r, map[string]string{"Thistle is a Ranger with a TopScore": "[text 1] is a Ranger with a TopScore"})
}

func TestFileNames(t *testing.T) {
	r := knowing(playersSave)
	r.AddFileNames([]string{"1/saves/Ines Faber.sav", "1/saves/slot1.sav", "1/saves/zoë_quill.sav", "1/saves/biscuit-2.sav"})
	expect(t, r, map[string]string{
		"compat/1/saves/Ines Faber.sav": "compat/1/saves/[file 1]",
		"compat/1/saves/slot1.sav":      "",
		"compat/1/saves/biscuit-2.sav":  "compat/1/saves/[file 4]",
	})
}

func TestAResultOfAnEarlierRelease(t *testing.T) {
	result := &reports.Result{
		Saves: map[string]string{"abc123": playersSave},
		Findings: []finding.Finding{
			{ID: "abc123", Rule: "forward/refused", Message: "The game refuses it: no room for Zoë Quill"},
			{Rule: "forward/lost", Path: "/guild", Message: `It loses "guild".`, Saved: `guild: {"motto":"Onward, otters"}`},
		},
		Versions: []reports.Version{{Coverage: &reports.Coverage{Missed: []string{`/nick "Thistledown"`}}}},
	}
	redact.Stored(result)
	assert.Empty(t, result.Saves)
	assert.Equal(t, "The game refuses it: no room for [text 1]", result.Findings[0].Message)
	assert.Equal(t, finding.Finding{Rule: "forward/lost", Path: "/guild", Message: `It loses "guild".`, Saved: `guild: {"motto":"[text 1]"}`}, result.Findings[1])
	assert.Equal(t, []string{`/nick "[text 1]"`}, result.Versions[0].Coverage.Missed)
}
