package home

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// toolFiles are what version managers, runtimes and launchers keep in a home. The private one links to
// those that the user has. None may be a folder that games save in, as .java, .steam and .var are.
var toolFiles = map[place]string{
	top: `.asdf .tool-versions .asdfrc .proto .sdkman .nix-profile .local/bin .local/lib
		.pyenv .python-version .virtualenvs .conda .condarc .pixi .rye miniconda3 anaconda3 miniforge3 micromamba Library/Python
		.rbenv .ruby-version .rvm .rubies .gem .gemrc .bundle
		.nvm .nvmrc .nodenv .volta .fnm .npm .npmrc .npm-global .node_modules .yarn .yarnrc .yarnrc.yml .bun .deno
		.rustup .cargo .goenv go sdk .dotnet .net .nuget .jenv .jdks .m2 .gradle .ivy2 .sbt .jbang
		.luarocks .luaenv .luaver .haxelib haxelib .pub-cache .ghcup .cabal .stack .opam .nimble .choosenim .julia .plenv perl5
		.docker .gitconfig .netrc .Xauthority .profile .bash_profile .bashrc .zshenv .zprofile`,
	config: `mise asdf go git nvm pip uv pypoetry NuGet luarocks containers unity3d/Unity`,
	data:   `mise fnm uv pipx virtualenvs pypoetry gem pnpm NuGet containers flatpak unity3d/Unity`,
	state:  `mise`,
	cache:  `mise go-build pip uv pypoetry node yarn pnpm deno coursier zig nim fontconfig mesa_shader_cache`,
}

// toolVariables lead to the real folder itself. A build cache goes by the path that it is reached by,
// and Windows lets few users make a link.
var toolVariables = []struct {
	variable string
	in       place
	path     string
	// made means that the tool makes the folder on first use, which must not be every use.
	made bool
}{
	{"ASDF_DATA_DIR", top, ".asdf", false},
	{"MISE_DATA_DIR", onWindows(local, data), "mise", false},
	{"MISE_CONFIG_DIR", config, "mise", false},
	{"MISE_STATE_DIR", state, "mise", false},
	{"PYENV_ROOT", top, onWindows(".pyenv/pyenv-win", ".pyenv"), false},
	{"RBENV_ROOT", top, ".rbenv", false},
	{"NVM_DIR", top, ".nvm", false},
	{"VOLTA_HOME", onWindows(local, top), onWindows("Volta", ".volta"), false},
	{"RUSTUP_HOME", top, ".rustup", false},
	{"CARGO_HOME", top, ".cargo", true},
	{"DOTNET_CLI_HOME", top, "", true}, // NuGet goes by it too
	{"GRADLE_USER_HOME", top, ".gradle", true},
	{"XAUTHORITY", top, ".Xauthority", false},
}

func (h *Home) shareTools() {
	for in, names := range toolFiles {
		for name := range strings.FieldsSeq(names) {
			if actual := in.realFile(name); exists(actual) {
				h.root.link(path.Join(in.path, name), actual)
			}
		}
	}
	for _, tool := range toolVariables {
		if actual := tool.in.realFile(tool.path); tool.made || exists(actual) {
			h.lead(tool.variable, actual)
		}
	}
	if runtime.GOOS == "windows" {
		h.lead("PYTHONUSERBASE", roaming.realFile("Python"))
	}
	// .NET would leave two pipes and a socket in the temporary folder each time that a game is ended.
	h.lead("DOTNET_EnableDiagnostics", "0")
	h.shareGo()
}

// shareGo minds the settings of "go env -w", which a variable would override.
func (h *Home) shareGo() {
	file := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	h.lead("GOENV", file)
	text, _ := os.ReadFile(file)
	settings := strings.Split(string(text), "\n")
	if valueIn(settings, "GOPATH") == "" {
		h.lead("GOPATH", top.realFile("go"))
	}
	if dir, err := os.UserCacheDir(); err == nil && valueIn(settings, "GOCACHE") == "" {
		h.lead("GOCACHE", filepath.Join(dir, "go-build"))
	}
}

// lead gives a variable the value that the tool would have worked out, unless the user has set it.
func (h *Home) lead(variable, actual string) {
	if actual != "" && os.Getenv(variable) == "" {
		h.tools = append(h.tools, variable+"="+actual)
	}
}

func (p place) realFile(name string) string {
	if dir := p.real(); dir != "" {
		return filepath.Join(dir, name)
	}
	return ""
}

func exists(file string) bool { return !process.IsMissing("", file) }

var winePrefix = place{"WINEPREFIX", ".wine"}

// copyWinePrefix lays out the user's prefix again, since Wine takes seconds to make one and
// the real one holds saves. Its programs are linked, its registry is copied, and its users' folders are empty.
func (h *Home) copyWinePrefix() {
	prefix := winePrefix.real()
	if prefix == "" || !exists(filepath.Join(prefix, "system.reg")) {
		return
	}
	each := func(pattern string, add func(private, actual string)) {
		names, _ := fs.Glob(os.DirFS(prefix), pattern)
		for _, name := range names {
			add(path.Join(winePrefix.path, name), filepath.Join(prefix, name))
		}
	}
	for _, pattern := range []string{"*.reg", ".update-timestamp"} {
		each(pattern, func(private, actual string) {
			if content, err := os.ReadFile(actual); err == nil {
				h.root.file(private, content)
			}
		})
	}
	each("dosdevices/*", func(private, actual string) {
		if target, err := os.Readlink(actual); err == nil {
			h.root.link(private, target) // C: is relative, and so leads to the copy
		}
	})
	each("drive_c/*", func(private, actual string) {
		if path.Base(private) != "users" {
			h.root.link(private, actual)
		}
	})
	for _, pattern := range []string{"*/*", "*/AppData/*", "*/AppData/Local/Temp"} {
		each("drive_c/users/"+pattern, func(private, _ string) { h.root.folder(private) })
	}
}
