package ci

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/project/config"
)

var (
	shells         = []string{"sh", "bash", "env"}
	windowsProgram = regexp.MustCompile(`(?i)\.(exe|bat|cmd)$`)
	localeSetting  = regexp.MustCompile(`^(?:LANG|LC_[A-Z]+)=([a-z]{2,3}_[\w.@-]+)$`)
)

// A machine is what it takes to run a game.
type machine struct {
	Tools            []tool
	unknown, locales []string
	windows          bool
}

// machineFor reads a configuration that lies in a folder of the repository.
func machineFor(cfg *config.Config, repository fs.FS, dir string) machine {
	var m machine
	var programs []string
	for _, kind := range cfg.Kinds() {
		if kind.Target.Go != "" {
			programs = append(programs, "go")
		}
		for _, command := range kind.Commands() {
			programs = append(programs, m.addCommand(command, kind.Target.Build != nil)...)
		}
		m.addLocales(kind.Target.Environments)
	}
	for _, t := range toolchains {
		if slices.ContainsFunc(programs, t.programs.MatchString) {
			m.Tools = append(m.Tools, t.pinned(repository, dir))
		}
	}
	for _, program := range slices.Compact(slices.Sorted(slices.Values(programs))) {
		if packaged.MatchString(program) {
			m.Tools = append(m.Tools, tool{toolchain: toolchain{name: program, debian: program}})
		}
	}
	return m
}

// addCommand returns the names of the programs that a command may start.
func (m *machine) addCommand(command []string, hasBuild bool) []string {
	program := strings.ReplaceAll(command[0], `\`, "/")
	m.windows = m.windows || windowsProgram.MatchString(program)
	name := windowsProgram.ReplaceAllString(path.Base(program), "")
	if slices.Contains(shells, name) {
		return strings.Fields(strings.Join(command[1:], " "))
	}
	isKnown := packaged.MatchString(name) || slices.ContainsFunc(toolchains, func(t toolchain) bool { return t.programs.MatchString(name) })
	isBuilt := hasBuild && strings.Contains(program, "/")
	if !isKnown && !isBuilt {
		m.unknown = append(m.unknown, strings.Join(strings.Fields(program), " "))
	}
	return []string{name}
}

func (m *machine) addLocales(environments []config.Environment) {
	for _, environment := range environments {
		for _, variable := range environment.Variables {
			if match := localeSetting.FindStringSubmatch(variable); match != nil {
				m.locales = append(m.locales, match[1])
			}
		}
	}
}

// HasGo means that the job sets up the game's Go, which another must not replace.
func (m machine) HasGo() bool { return m.has("Go") }

// HasDotnet means that the job needs .NET.
func (m machine) HasDotnet() bool { return m.has(".NET") }

func (m machine) has(name string) bool {
	return slices.ContainsFunc(m.Tools, func(t tool) bool { return t.name == name })
}

// Runner is the GitHub runner that can start the game.
func (m machine) Runner() string {
	if m.windows {
		return "windows-latest"
	}
	return "ubuntu-latest"
}

// fromApt returns the tools that neither an action nor a GitHub runner brings.
func (m machine) fromApt() []tool {
	return slices.DeleteFunc(slices.Clone(m.Tools), func(t tool) bool { return t.action != "" || t.isOnRunner })
}

// RunnerPackages lists what apt must install on a GitHub runner.
func (m machine) RunnerPackages() string {
	if m.windows {
		return ""
	}
	return packagesOf(m.fromApt())
}

// RunnerLocales names the locales to generate there. Windows has them all.
func (m machine) RunnerLocales() string {
	if m.windows {
		return ""
	}
	return distinct(m.locales, " ")
}

// RunnerLacks names the programs that only the user knows how to get there.
func (m machine) RunnerLacks() string {
	lacks := slices.Clone(m.unknown)
	for _, t := range m.fromApt() {
		if m.windows {
			lacks = append(lacks, t.name)
		}
	}
	return distinct(lacks, ", ")
}

// inImage returns the tool that GitLab's image is chosen for, if any has an image, and the others.
func (m machine) inImage() (own *tool, others []tool) {
	if len(m.Tools) == 0 || m.Tools[0].image == "" {
		return nil, m.Tools
	}
	return &m.Tools[0], m.Tools[1:]
}

// Image is the container that has most of what the game needs.
func (m machine) Image() string {
	if own, _ := m.inImage(); own != nil {
		return own.taggedImage()
	}
	return "buildpack-deps:stable"
}

// ImagePackages lists what apt must install in it.
func (m machine) ImagePackages() string {
	_, others := m.inImage()
	packages := strings.TrimSpace("git git-lfs " + packagesOf(others))
	if len(m.locales) > 0 {
		packages += " locales-all"
	}
	return packages
}

// ImageLacks names the programs that only the user knows how to get there.
func (m machine) ImageLacks() string { return distinct(m.unknown, ", ") }

func packagesOf(tools []tool) string {
	var packages []string
	for _, t := range tools {
		packages = append(packages, strings.Fields(t.debianPackage())...)
	}
	return distinct(packages, " ")
}

func distinct(words []string, separator string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), separator)
}
