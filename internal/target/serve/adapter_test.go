package serve

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"
)

const modeVariable = "SERVE_TEST_ADAPTER"

// The test binary is the game, when it is started with a mode.
func TestMain(m *testing.M) {
	switch mode := os.Getenv(modeVariable); mode {
	case "":
		os.Exit(m.Run())
	case "sleeper":
		time.Sleep(time.Hour)
	default:
		runAdapter(mode)
	}
}

type testGame struct {
	out    io.Writer
	marker string
	state  string
}

func runAdapter(mode string) {
	g := &testGame{out: os.Stdout, marker: "@" + os.Getenv("COMPATCHECK_TOKEN") + " "}
	var in io.Reader = os.Stdin
	fmt.Print("Engine 1.0, token " + os.Getenv("COMPATCHECK_TOKEN") + " and no line end")
	hello := (&message{verb: "hello"}).addText("protocol", "1")
	switch mode {
	case "mute":
		time.Sleep(time.Hour)
	case "quits":
		fmt.Fprintln(os.Stderr, "no display")
		os.Exit(3)
	case "heavy":
		hoard = bytes.Repeat([]byte("x"), 96<<20) // with no garbage, whose pages a runaway would use first
	case "peaks":
		runtime.KeepAlive(bytes.Repeat([]byte("x"), 96<<20))
		debug.FreeOSMemory()
	case "future":
		hello.fields[0].data = []byte("2")
	case "tcp":
		address := "127.0.0.1:" + os.Getenv("COMPATCHECK_PORT")
		if stranger, err := net.Dial("tcp", address); err == nil {
			_, _ = stranger.Write(hello.appendTo(nil, "@"+strings.Repeat("X", 26)+" "))
		}
		conn, _ := net.Dial("tcp", address)
		in, g.out = conn, conn
		hello.addText("fault", "SCRIPT ERROR")
	}
	verbs := map[string]string{"live": "start load save act", "idle": "look"}[mode]
	for _, verb := range strings.Fields(verbs) {
		hello.addText("verb", verb)
	}
	if verbs == "" {
		hello.addText("verb", "resave")
	}
	g.send(hello.addText("action", "add"))
	for from := bufio.NewReader(in); ; {
		request, err := readMessage(from, g.marker, io.Discard)
		if err != nil {
			return
		}
		reply := g.answer(request)
		fmt.Println("a log line")
		if mode == "tcp" {
			fmt.Fprintln(os.Stderr, g.marker)
		}
		g.send(reply)
	}
}

func (g *testGame) send(m *message) { _, _ = g.out.Write(m.appendTo(nil, g.marker)) }

var (
	hoard  []byte
	leaked []string
)

func (g *testGame) answer(request *message) *message {
	ok := &message{verb: "ok"}
	switch request.verb {
	case "start":
		g.state = "0"
		return ok
	case "load":
		g.state = request.text("save")
		return ok.addText("event", "restore big chest")
	case "save":
		return ok.addText("save", g.state)
	case "act":
		n, _ := strconv.Atoi(g.state)
		g.state = strconv.Itoa(n + 100/request.number("amount"))
		return ok
	}
	switch request.text("save") {
	case "refuse":
		return (&message{verb: "refused"}).addText("reason", "bad save")
	case "script error":
		fmt.Fprintln(os.Stderr, "SCRIPT ERROR: Invalid get index")
	case "garbage":
		fmt.Fprint(g.out, g.marker+"ok save=many\n")
	case "half":
		fmt.Fprint(g.out, g.marker+"ok save=100\nabc")
		os.Exit(1)
	case "hang":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), modeVariable+"=sleeper")
		_ = child.Start()
		fmt.Fprintln(os.Stderr, "child", child.Process.Pid)
		time.Sleep(time.Hour)
	case "flood":
		for line := strings.Repeat("at Game.Load\n", 1000); ; {
			fmt.Fprint(os.Stderr, line)
		}
	case "hoard":
		hoard = []byte(strings.Repeat("x", 64<<20))
	case "linger":
		time.Sleep(300 * time.Millisecond)
	case "leak":
		leaked = append(leaked, strings.Repeat("x", 8<<20))
		time.Sleep(30 * time.Millisecond)
		return ok.addText("save", strconv.Itoa(len(leaked)))
	case "run away":
		leaked = append(leaked, strings.Repeat("x", 96<<20))
		time.Sleep(time.Hour)
	case "deep":
		return ok.addText("save", "{}").addText("state", strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000))
	case "remember":
		dir, _ := os.UserHomeDir()
		earlier, _ := os.ReadFile(filepath.Join(dir, "slot"))
		_ = os.WriteFile(filepath.Join(dir, "slot"), append(earlier, '+'), 0o600)
		return ok.addText("save", string(earlier)+"+")
	case "pid":
		return ok.addText("save", strconv.Itoa(os.Getpid()))
	}
	return &message{verb: "ok", fields: request.fields}
}
