package runtimes

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	_ "github.com/compatcheck/compatcheck/internal/format/all" // for YAML
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

const (
	// From Java 20 on, the lint "options" warns of release 8 itself.
	javac = "javac -J-XX:TieredStopAtLevel=1 --release 8 -Xlint:all,-options -Werror -d . CompatCheck.java "
	java  = "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx64m "
)

var javaSerializers = []string{
	"/usr/share/java/jackson-core.jar", "/usr/share/java/jackson-annotations.jar", "/usr/share/java/jackson-databind.jar",
	"/usr/share/java/xstream.jar", "/usr/share/java/snakeyaml.jar",
}

func TestJavaBlamesTheRightParty(t *testing.T) {
	requireRuntime(t, "java")
	t.Parallel()
	game := open(t, echoGame{build: javac + "Mishaps.java"}.built(t), java+"-cp . Mishaps")
	resave := func(save formats.Save) (target.Outcome, error) {
		return game.Run(t.Context(), target.Request{Save: save})
	}
	for _, crash := range []struct {
		save, reason, frame string
		saving, restarts    bool
	}{
		{"recurse", "java.lang.StackOverflowError", "at Mishaps.read(Mishaps.java:", false, false},
		{"hoard", "java.lang.OutOfMemoryError: Java heap space", "at Mishaps.read(Mishaps.java:", false, true},
		{"two lines", "java.lang.Exception: first second", "at Mishaps.read(Mishaps.java:", false, false},
		{"unwritable", "java.lang.Exception", "at Mishaps.write(Mishaps.java:", true, false},
	} {
		outcome, err := resave(formats.SingleFile([]byte(crash.save)))
		require.NoError(t, err, crash.save)
		assert.Equal(t, target.Crashed, outcome.Status, crash.save)
		assert.Contains(t, outcome.Reason, crash.reason)
		assert.Contains(t, outcome.Output, crash.frame)
		assert.Equal(t, crash.saving, outcome.Saving, crash.save)
		assert.Equal(t, crash.restarts, outcome.CostsRestart, crash.save)
	}

	_, err := resave(formats.SingleFile([]byte("number")))
	require.ErrorContains(t, err, "the hook resave gave a java.lang.Integer")
	_, err = resave(formats.Folder(formats.File{Name: "a", Data: []byte("1")}))
	require.ErrorContains(t, err, "read it with files()")
}

func TestJavaExitsWhenItsInputEnds(t *testing.T) {
	requireRuntime(t, "java")
	t.Parallel()
	game := exec.CommandContext(t.Context(), "java", "-cp", ".", "Echo", "streams")
	game.Dir = echoGame{build: javac + "Echo.java"}.built(t)
	game.Env = append(os.Environ(), "COMPATCHECK_TOKEN=T")
	printed, err := game.Output()
	require.NoError(t, err)
	assert.Contains(t, string(printed), "@T hello ")
}

func TestJavaCanary(t *testing.T) {
	requireRuntime(t, "java")
	t.Parallel()
	libraries := strings.Join(javaSerializers, ":")
	// Debian's jars name others that may not be installed.
	classes := echoGame{build: javac + "-Xlint:-path -cp " + libraries + " Serializers.java"}.built(t)
	for serializer, fires := range map[string]bool{
		"jackson-property": true, "jackson-array": true, "jackson-everywhere": true, "snakeyaml": true, "xstream": true, "xstream-guarded": false,
	} {
		t.Run(serializer, func(t *testing.T) {
			dir := t.TempDir()
			sample := filepath.Join(dir, "slot.sav")
			command := append(strings.Fields(java), "-cp", classes+":"+libraries, "game.Serializers", serializer)
			require.NoError(t, process.Build(t.Context(), slices.Concat(command, []string{sample}), dir))
			_, err := adopt.Init(t.Context(), adopt.Options{Dir: dir, Paths: []string{sample}, Adapter: "java", Resave: command})
			require.NoError(t, err)

			found := check(t, dir, "compatcheck.yaml", run.Options{Only: []string{"hostile"}, Jobs: 1})
			assert.Equal(t, fires, slices.ContainsFunc(found, behaviour{finding: "hostile/canary"}.isShownBy), strings.Join(found, "\n"))
		})
	}
}
