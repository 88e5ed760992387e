package taxed

import (
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

type purse struct{ Version, Gold int32 }

func save(p purse) ([]byte, error) { return json.Marshal(p) }

func load(data []byte) (p purse, err error) {
	var tax int32
	rules, _ := os.ReadFile(os.Getenv("RULES"))
	err = errors.Join(json.Unmarshal(rules, &tax), json.Unmarshal(data, &p))
	if p.Version != 1 {
		return p, errors.New("unknown version")
	}
	p.Gold -= tax
	return p, err
}

func TestSaves(t *testing.T) {
	t.Chdir(t.TempDir()) // for the findings
	harness.Check(t, harness.Game[purse]{Version: 1, Save: save, Load: load})
}
