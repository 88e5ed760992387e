package ci

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
)

// A toolchain is something that a game's commands need, and how each system gets it.
type toolchain struct {
	name     string
	programs *regexp.Regexp
	// sources are the game's files that may give its version, the best first.
	sources []source
	// action sets it up on GitHub. It takes a version in the input named by input, and a file in that named by fileInput.
	action, input, fileInput string
	// anyVersion is for an action that is given neither. With none, the runner's own is used.
	anyVersion string
	// moreInputs are the action's others, as YAML.
	moreInputs []string
	// image takes a version as its tag, or else anyTag.
	image, anyTag string
	// debian is its package, and isOnRunner means that GitHub's runners have it.
	debian     string
	isOnRunner bool
}

// A source is a kind of file that gives a version, in the pattern's group.
type source struct {
	glob    string
	pattern *regexp.Regexp
	// isForAction means that the action reads such a file, so that the job follows when it changes.
	isForAction bool
}

func actionReads(glob, pattern string) source { return source{glob, regexp.MustCompile(pattern), true} }
func initReads(glob, pattern string) source   { return source{glob, regexp.MustCompile(pattern), false} }

const (
	dotted      = `(\d+(?:\.\d+){0,2})`
	nodeVersion = `(?m)^\s*(?:v|lts/)?(\d+(?:\.\d+){0,2}|[a-z]+\s*$|\*)`
	javaMajor   = `(?:1\.)?(\d+)`
	framework   = `(?:<TargetFrameworks?>[^<]*|"tfm"\s*:\s*")net(\d+\.\d+)`
)

// toolchains is in order of who gets GitLab's one image. Debian has no .NET.
var toolchains = []toolchain{
	{
		name: ".NET", programs: regexp.MustCompile(`^dotnet$`),
		sources: []source{
			actionReads("global.json", `"sdk"\s*:\s*\{[^}]*"version"\s*:\s*"(\d[\w.-]*)"`),
			initReads("Directory.Build.props", framework), initReads("*.csproj", framework), initReads("*/*.csproj", framework),
			initReads("*/*/*.csproj", framework), initReads("*.runtimeconfig.json", framework), initReads("*/*.runtimeconfig.json", framework),
		},
		action: "actions/setup-dotnet@v5", input: "dotnet-version", fileInput: "global-json-file",
		image: "mcr.microsoft.com/dotnet/sdk", anyTag: "latest", isOnRunner: true,
	},
	{
		name: "Go", programs: regexp.MustCompile(`^go$`),
		sources: []source{actionReads("go.mod", `(?m)^go\s+(\d+\.\d+)`)},
		action:  "actions/setup-go@v6", input: "go-version", fileInput: "go-version-file", anyVersion: "stable", moreInputs: []string{"cache: false"},
		image: "golang", anyTag: "latest", debian: "golang",
	},
	{
		name: "Java", programs: regexp.MustCompile(`^(java|javac|mvnw?|gradlew?)$`),
		sources: []source{
			actionReads(".java-version", `(?:^|[\s-])`+javaMajor), actionReads(".tool-versions", `(?m)^java\s+(?:\S*?-)?`+javaMajor),
			actionReads(".sdkmanrc", `(?m)^java\s*=\s*`+javaMajor),
			initReads("pom.xml", `<(?:maven\.compiler\.(?:release|target)|java\.version|release)>`+javaMajor),
			initReads("build.gradle*", `(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)`),
		},
		action: "actions/setup-java@v5", input: "java-version", fileInput: "java-version-file", moreInputs: []string{"distribution: temurin"},
		image: "eclipse-temurin", anyTag: "latest", debian: "default-jdk-headless", isOnRunner: true,
	},
	{
		name: "Python", programs: regexp.MustCompile(`^(python|pip)[\d.]*$`),
		sources: []source{
			actionReads(".python-version", `(?m)^\s*`+dotted), actionReads(".tool-versions", `(?m)^python\s+`+dotted),
			actionReads("pyproject.toml", `(?m)^(?:requires-)?python\s*=\s*["'][>=~^ ]*(\d+\.\d+)`),
		},
		action: "actions/setup-python@v6", input: "python-version", fileInput: "python-version-file", anyVersion: "3.x",
		image: "python", anyTag: "3", debian: "python3 python-is-python3",
	},
	{
		name: "Node", programs: regexp.MustCompile(`^(node|npm|npx)$`),
		sources: []source{
			actionReads(".nvmrc", nodeVersion), actionReads(".node-version", nodeVersion), actionReads(".tool-versions", `(?m)^node(?:js)?\s+v?`+dotted),
			actionReads("package.json", `"(?:engines|volta)"\s*:\s*\{[^}]*"node"\s*:\s*"[>=~^v ]*(\d+)`),
		},
		action: "actions/setup-node@v6", input: "node-version", fileInput: "node-version-file", anyVersion: "lts/*",
		moreInputs: []string{"package-manager-cache: false"}, image: "node", anyTag: "lts", debian: "npm",
	},
	{
		name: "Lua", programs: regexp.MustCompile(`^lua$`), debian: "lua5.4",
		sources: []source{initReads(".lua-version", `(5\.\d)`), initReads(".tool-versions", `(?m)^lua\s+(5\.\d)`)},
	},
	{name: "Mono", programs: regexp.MustCompile(`^(mono|mcs)$`), debian: "mono-complete"},
	{name: "Maven", programs: regexp.MustCompile(`^mvn$`), debian: "maven", isOnRunner: true},
	{name: "CMake", programs: regexp.MustCompile(`^cmake$`), debian: "cmake build-essential", isOnRunner: true},
	{name: "a C compiler", programs: regexp.MustCompile(`^(make|cc|c\+\+|gcc|g\+\+)$`), debian: "build-essential", isOnRunner: true},
}

// packaged matches the programs whose Debian package has their name.
var packaged = regexp.MustCompile(`^(lua5\.[1-4]|luajit|love|godot3-server)$`)

// A tool is a toolchain, with the version that the game's files give it.
type tool struct {
	toolchain
	// file is where the version is from, and "" if none gives one. It starts at the repository's root.
	file, version string
	isForAction   bool
}

// pinned looks in a folder, and then in each above it.
func (t toolchain) pinned(repository fs.FS, dir string) tool {
	for ; ; dir = path.Dir(dir) {
		for _, s := range t.sources {
			if found := s.find(repository, dir); found.file != "" {
				found.toolchain = t
				return found
			}
		}
		if dir == "." {
			return tool{toolchain: t}
		}
	}
}

// find returns the highest version that such files of a folder give, as that builds the others' too.
func (s source) find(repository fs.FS, dir string) (best tool) {
	names, _ := fs.Glob(repository, path.Join(strings.NewReplacer("[", `\[`, "?", `\?`).Replace(dir), s.glob)) // the pattern is sound
	for _, name := range names {
		data, _ := fs.ReadFile(repository, name) // what cannot be read gives no version
		match := s.pattern.FindSubmatch(data)
		if match != nil && label.Compare(string(match[1]), best.version) > 0 {
			best = tool{file: name, version: strings.TrimSpace(string(match[1])), isForAction: s.isForAction}
		}
	}
	return best
}

// Action is "" if the runner's own is used, or apt's.
func (t tool) Action() string {
	if t.version == "" && t.anyVersion == "" {
		return ""
	}
	return t.action
}

// Inputs are the action's, as lines of YAML.
func (t tool) Inputs() []string {
	first := t.input + ": " + strconv.Quote(cmp.Or(t.version, t.anyVersion)) + t.comment()
	if t.isForAction {
		first = t.fileInput + ": " + strconv.Quote(t.file)
	}
	return slices.Concat([]string{first}, t.moreInputs)
}

// comment names the file that a version was copied from.
func (t tool) comment() string {
	if t.file == "" {
		return ""
	}
	return " # as in " + strconv.Quote(t.file) + "; change both together"
}

func (t tool) taggedImage() string {
	// These are nvm's words for the latest.
	tag := cmp.Or(map[string]string{"": t.anyTag, "*": t.anyTag, "node": "latest", "stable": "latest"}[t.version], t.version)
	return t.image + ":" + tag + t.comment()
}

func (t tool) debianPackage() string {
	if t.name == "Lua" && t.version != "" {
		return "lua" + t.version
	}
	return t.debian
}
