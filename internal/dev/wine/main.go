// Command wine runs the short tests of packages as Windows programs, under Wine:
//
//	go run ./internal/dev/wine PACKAGE... [FLAGS OF GO TEST]
//
// Its own tests try the Windows build of compatcheck on whole games.
//
// They need Debian's wine, wine64, g++-mingw-w64-x86-64-posix, g++ and nlohmann-json3-dev, and no display. Wine has no go or git,
// so a test that needs go fails there, and one that needs git skips.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	if err := testPackages(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "wine:", err)
		os.Exit(1)
	}
}

func testPackages(args []string) error {
	if err := findTools(); err != nil {
		return err
	}
	firstFlag := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if firstFlag < 0 {
		firstFlag = len(args)
	}
	p, err := newPrefix()
	if err != nil {
		return err
	}
	defer p.close()
	cmd, err := p.testCommand(args[:firstFlag], args[firstFlag:])
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
