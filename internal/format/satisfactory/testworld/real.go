package testworld

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A RealSave is a player's file, with its row of the manifest.
type RealSave struct {
	Path     string
	Facts    map[string]string
	inflated int
}

// RealSaves lists the saves in the folder "shared" beside the checkout, smallest first, or skips the test.
func RealSaves(t testing.TB) []RealSave {
	t.Helper()
	folder := filepath.Join("..", "shared", "saves", "satisfactory")
	manifest, err := os.ReadFile(filepath.Join(folder, "manifest.tsv"))
	for up := 0; err != nil && up < 4; up++ {
		folder = filepath.Join("..", folder)
		manifest, err = os.ReadFile(filepath.Join(folder, "manifest.tsv"))
	}
	if err != nil {
		t.Skip("there is no folder of real saves beside the checkout")
	}
	lines := strings.Split(strings.TrimSpace(string(manifest)), "\n")
	var saves []RealSave
	for _, line := range lines[1:] {
		facts, columns := map[string]string{}, strings.Split(lines[0], "\t")
		for i, cell := range strings.SplitN(line, "\t", len(columns)) {
			facts[columns[i]] = cell
		}
		inflated, _ := strconv.Atoi(facts["inflated_bytes"])
		saves = append(saves, RealSave{filepath.Join(folder, facts["file"]), facts, inflated})
	}
	slices.SortFunc(saves, func(a, b RealSave) int { return a.inflated - b.inflated })
	return saves
}

// Read returns the file. It skips the test for a large one, unless COMPATCHECK_LONG is set.
func (s RealSave) Read(t testing.TB) []byte {
	t.Helper()
	const large = 4 << 20
	if s.inflated > large && os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("a large save; set COMPATCHECK_LONG")
	}
	data, err := os.ReadFile(s.Path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
