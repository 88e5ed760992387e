// Command gen writes the page of rules into the file that it is given.
package main

import (
	"log"
	"os"

	"github.com/compatcheck/compatcheck/internal/finding"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FILE")
	}
	if err := os.WriteFile(os.Args[1], []byte(rules.Page()), 0o644); err != nil {
		log.Fatal(err)
	}
}
