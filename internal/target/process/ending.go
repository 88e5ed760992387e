package process

import "os"

// A windowsCode is an exit code that Windows gives a meaning. No other system has codes this large.
type windowsCode struct {
	meaning string
	// beforeStart means that none of the game's own code has run.
	beforeStart bool
}

var windowsCodes = map[uint32]windowsCode{
	9009:       {"no such command", true}, // from cmd.exe, and from the stand-in for a Python that is not installed
	0xC000007B: {"a DLL is damaged, or for another processor", true},
	0xC0000135: {"a DLL is missing", true},
	0xC0000139: {"a DLL lacks a function", true},
	0x80000003: {"breakpoint", false},
	0xC0000005: {"access violation", false},
	0xC000001D: {"illegal instruction", false},
	0xC0000094: {"division by zero", false},
	0xC00000FD: {"stack overflow", false},
	0xC0000374: {"corrupted heap", false},
	0xC0000409: {"abort, or a buffer overrun", false},
	0xE0434352: {"uncaught .NET exception", false},
	0xE06D7363: {"uncaught C++ exception", false},
}

// Ending says how a process ended.
func Ending(state *os.ProcessState) string {
	if code, known := windowsCodes[uint32(state.ExitCode())]; known {
		return state.String() + ": " + code.meaning
	}
	return state.String()
}

// NeverBegan reports whether Windows gave up on a process before it reached the game's own code.
func NeverBegan(state *os.ProcessState) bool {
	return windowsCodes[uint32(state.ExitCode())].beforeStart
}
