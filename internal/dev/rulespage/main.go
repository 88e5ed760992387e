// Command rulespage writes the page of rules into the file that it is given.
package main

import (
	"log"
	"os"

	_ "github.com/compatcheck/compatcheck/internal/gate" // and through it, every package that declares a rule
)

//go:generate go run . ../../../docs/rules.md

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: rulespage FILE")
	}
	if err := os.WriteFile(os.Args[1], []byte(page()), 0o644); err != nil {
		log.Fatal(err)
	}
}
