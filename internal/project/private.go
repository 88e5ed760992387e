package project

import (
	"cmp"
	"context"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/schema"
)

// Redactor knows what is private in a project, and in the saves under some more folders. The configuration may be nil.
// It starts no game, as it also serves a run that could not. It passes over what cannot be read, which no game was given.
func Redactor(cfg *config.Config, folders ...string) *redact.Redactor {
	r := redact.New()
	if cfg == nil {
		return r
	}
	r.Reading = cfg.Reading
	var names [][]string
	for _, kind := range cfg.Kinds() {
		for _, environment := range kind.Target.Environments {
			r.AddVariables(environment.Variables)
		}
		versions := readableVersions(kind)
		for _, v := range versions {
			r.AddPublic(v.Label)
			if v.Schema != nil {
				r.AddSchema(v.Schema)
			}
			names = append(names, playersFiles(v))
		}
		// Saves can be large, and without a game only the engines' rules read them, which show just the value at fault.
		if kind.Target.Exists() {
			addSaves(r, kind, versions, folders)
		}
	}
	for _, files := range names {
		r.AddFileNames(files)
	}
	return r
}

// GameRedactor is [Redactor] for one kind whose game is known to run. Under go test, the configuration need not name it.
func GameRedactor(kind *config.Config) *redact.Redactor {
	withGame := *kind
	withGame.Target = kind.Target.OrOwnTest()
	return Redactor(&withGame)
}

func readableVersions(kind *config.Config) (versions []*corpus.Version) {
	store := corpus.Open(kind.History)
	labels, _ := store.Labels()
	for _, label := range labels {
		if v, err := store.Version(label); err == nil {
			versions = append(versions, v)
		}
	}
	return versions
}

func playersFiles(v *corpus.Version) (files []string) {
	for _, stored := range v.Saves {
		if !stored.Frozen {
			files = append(files, stored.Path)
		}
	}
	return files
}

func addSaves(r *redact.Redactor, kind *config.Config, versions []*corpus.Version, folders []string) {
	store := corpus.Open(kind.History)
	own, _ := newConverter(context.Background(), kind, false) // the command says why there is none
	defer own.close()
	format, root := readingOf(kind, own, &corpus.Version{})
	for _, v := range versions {
		format, root = readingOf(kind, own, v)
		// Frozen saves are generated, and so are made of players' text only if the schema is.
		frozenIsPublic := v.Schema != nil && !v.Schema.Inferred
		for _, stored := range v.Saves {
			if stored.Frozen && frozenIsPublic {
				continue
			}
			if save, _, err := store.Read(stored); err == nil {
				r.AddSave(save, format, root)
			}
		}
	}
	for _, folder := range folders {
		files, _ := FilesIn(folder)
		for _, file := range files {
			if save, err := ReadSave(file, kind.Reading); err == nil {
				r.AddSave(save, format, root) // as the latest version's
			}
		}
	}
}

// readingOf returns how a version's saves are decoded. Either part may be nil.
func readingOf(kind *config.Config, own *converter, v *corpus.Version) (format formats.Format, root *schema.Type) {
	if v.Schema != nil {
		root = v.Schema.Root
	}
	if own != nil {
		return own.Format, root
	}
	format, err := formats.ParseWithin(cmp.Or(v.Format, kind.Format, registry.Default.Name), kind.Reading)
	if err != nil {
		return nil, root
	}
	return format, root
}
