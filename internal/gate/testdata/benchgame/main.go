// Benchgame is a correct game that starts quickly, for the runner's benchmarks.
//
//	benchgame VERSION IN OUT    resaves one file
//	benchgame VERSION           serves the adapter protocol
package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

func main() {
	current, err := strconv.Atoi(os.Args[1])
	check(err)
	if len(os.Args) == 2 {
		serve(current)
		return
	}
	data, err := os.ReadFile(os.Args[2])
	check(err)
	if data, err = resave(data, current); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(65)
	}
	check(os.WriteFile(os.Args[3], data, 0o600))
}

func serve(current int) {
	in, token := bufio.NewReaderSize(os.Stdin, 1<<16), os.Getenv("COMPATCHECK_TOKEN")
	fmt.Printf("@%s hello protocol=1 verb=6\n1resave", token)
	for {
		header, err := in.ReadString('\n')
		if err != nil {
			return
		}
		_, digits, _ := strings.Cut(header, "=")
		size, err := strconv.Atoi(strings.TrimSpace(digits))
		check(err)
		data := make([]byte, size)
		_, err = io.ReadFull(in, data)
		check(err)
		reply := "ok save"
		if data, err = resave(data, current); err != nil {
			reply, data = "refused reason", []byte(err.Error())
		}
		fmt.Printf("@%s %s=%d\n%s", token, reply, len(data), data)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
