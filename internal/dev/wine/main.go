// Command wine runs the short tests of packages as Windows programs, under Wine:
//
//	go run ./internal/dev/wine PACKAGE... [FLAGS OF GO TEST]
//
// Its own tests try the Windows build of compatcheck on whole games.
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
