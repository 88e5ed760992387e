// Command dist builds the archives of a release, and their checksums. Run it in the repository's root.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const everyPlatform = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	version := flag.String("version", "", "the release's tag, such as v1.2.0")
	out := flag.String("out", "dist", "the folder to write in")
	platforms := flag.String("platforms", everyPlatform, "what to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, *out, strings.Split(*platforms, ",")); err != nil {
		log.Fatal("dist: ", err)
	}
}

var tag = regexp.MustCompile(`^v\d+\.\d+\.\d+[\w.+-]*$`)

func release(version, out string, platforms []string) error {
	if !tag.MatchString(version) {
		return fmt.Errorf("-version must be a tag such as v1.2.0, not %q", version)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		name, data, err := archiveFor(version, system, processor)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), data, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
		log.Print(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums, 0o644)
}

func archiveFor(version, system, processor string) (name string, data []byte, err error) {
	program, buildErr := build(version, system, processor)
	licence, licenceErr := os.ReadFile("LICENSE")
	if err := errors.Join(buildErr, licenceErr); err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"compatcheck", version, system, processor}, "_")
	if system == "windows" {
		data, err = zipped(member{"compatcheck.exe", 0o755, program}, member{"LICENSE", 0o644, licence})
		return name + ".zip", data, err
	}
	data, err = tarred(member{"compatcheck", 0o755, program}, member{"LICENSE", 0o644, licence})
	return name + ".tar.gz", data, err
}

func build(version, system, processor string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "program")
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.stampedVersion="+version, "-o", program, "./cmd/compatcheck")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, output)
	}
	return os.ReadFile(program)
}
