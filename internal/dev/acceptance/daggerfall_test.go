package acceptance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	daggerfallSave   = repository + "/../shared/saves/json/BenjaminGonzales_Daggerfall_Spell_Calculator/SaveData.txt"
	daggerfallSchema = "compat/v1/schema.yaml"
	// daggerfallArgument makes the test binary act as the game.
	daggerfallArgument = "resave-daggerfall"
)

var (
	errUIDInUse = errors.New("currentUID is not above every uid")
	errHealth   = errors.New("currentHealth is above maxHealth")
	errNotOwned = errors.New("equipTable holds an item that is not the player's")
)

// daggerfallFields say what the loader demands. They also let the fields vary, as one sample cannot.
var daggerfallFields = []string{
	`currentUID: {type: int64, min: 'highest("/**/uid") + 1'}`,
	`uid: {type: int64, id: true, min: 1, max: 4000000000}`,
	`maxHealth: {type: int64, min: 1, max: 999}`,
	`currentHealth: {type: int64, min: 0, max: self.maxHealth}`,
	`equipTable: {type: list<ref<Item>>, length: 27, in: items, none: 0}`,
}

func initDaggerfall(t *testing.T) project {
	t.Helper()
	save, err := filepath.Abs(daggerfallSave)
	require.NoError(t, err)
	if _, err := os.Stat(save); err != nil {
		t.Skipf("real saves are not part of the repository: %v", err)
	}
	game, err := os.Executable()
	require.NoError(t, err)
	p := project{t: t, dir: t.TempDir()}
	p.mustRun("init", save, "--", game, daggerfallArgument, "{in}", "{out}")
	return p
}

// setField replaces the line of the field that line names.
func (p project) setField(line string) {
	p.t.Helper()
	name, _, _ := strings.Cut(line, ":")
	old := regexp.MustCompile(`(?m) ` + name + `: .*$`).FindString(p.read(daggerfallSchema))
	p.apply(patch{daggerfallSchema, old, " " + line})
}

func TestDaggerfallPassesAfterAFewLines(t *testing.T) {
	p := initDaggerfall(t)
	inferred := p.read("compatcheck.yaml") + p.read(daggerfallSchema)
	for _, line := range daggerfallFields {
		p.setField(line)
	}
	edited := p.read("compatcheck.yaml") + p.read(daggerfallSchema)
	assert.LessOrEqual(t, newLines(inferred, edited), 20)

	assertClean(t, p.check("--only", "schema,roundtrip", "--cases", "20"), 1)
}

func TestDaggerfallPassesWithNoEdit(t *testing.T) {
	onlyIfLong(t)
	assertClean(t, initDaggerfall(t).check("--only", "roundtrip", "--cases", "4"), 1)
}

func TestDaggerfallLoaderEnforcesEachDependency(t *testing.T) {
	const save = `{"$version": "v1", "currentUID": %d, "elsewhere": [{"uid": 8}], "playerData": {"playerEntity":
		{"maxHealth": 10, "currentHealth": %d, "equipTable": [0, %d], "items": [{"uid": 5}]}}}`
	assert.NoError(t, loadDaggerfall(fmt.Appendf(nil, save, 9, 10, 5)))
	assert.ErrorIs(t, loadDaggerfall(fmt.Appendf(nil, save, 8, 10, 5)), errUIDInUse)
	assert.ErrorIs(t, loadDaggerfall(fmt.Appendf(nil, save, 9, 11, 5)), errHealth)
	assert.ErrorIs(t, loadDaggerfall(fmt.Appendf(nil, save, 9, 10, 8)), errNotOwned)
}

// newLines counts the lines of after that were added or changed.
func newLines(before, after string) (count int) {
	unused := map[string]int{}
	for line := range strings.Lines(before) {
		unused[line]++
	}
	for line := range strings.Lines(after) {
		unused[line]--
		if unused[line] < 0 {
			count++
		}
	}
	return count
}

// resaveDaggerfall is the game's main function, and returns its exit code.
func resaveDaggerfall(in, out string) int {
	data, err := os.ReadFile(in)
	if err == nil {
		err = loadDaggerfall(data)
	}
	if err == nil {
		err = os.WriteFile(out, data, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 65
	}
	return 0
}

func loadDaggerfall(data []byte) error {
	var save struct {
		Version    string `json:"$version"`
		CurrentUID int64
		PlayerData struct {
			PlayerEntity struct {
				MaxHealth, CurrentHealth int64
				EquipTable               []int64
				Items                    []struct{ UID int64 }
			}
		}
	}
	if err := json.Unmarshal(data, &save); err != nil {
		return err
	}
	if save.Version != "v1" {
		return fmt.Errorf("unknown version %q", save.Version)
	}
	var broken []error
	if save.CurrentUID <= highestUID(data) {
		broken = append(broken, errUIDInUse)
	}
	player := save.PlayerData.PlayerEntity
	if player.CurrentHealth > player.MaxHealth {
		broken = append(broken, errHealth)
	}
	owned := map[int64]bool{0: true}
	for _, item := range player.Items {
		owned[item.UID] = true
	}
	if slices.ContainsFunc(player.EquipTable, func(uid int64) bool { return !owned[uid] }) {
		broken = append(broken, errNotOwned)
	}
	return errors.Join(broken...)
}

var uidMember = regexp.MustCompile(`"uid"\s*:\s*(\d+)`)

// highestUID looks at every depth, as items also lie in the wagon and in containers.
func highestUID(data []byte) (highest int64) {
	for _, match := range uidMember.FindAllSubmatch(data, -1) {
		uid, _ := strconv.ParseInt(string(match[1]), 10, 64) // too large a number gives the largest
		highest = max(highest, uid)
	}
	return highest
}
