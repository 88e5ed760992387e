package finding

const raiseTheVersion = "Raise the save's version, so that the old build refuses it. If that build refuses no later version, waive the finding and warn players against going back."

// The rules of old builds and other environments.
var (
	HostileOldBuildLoses = Declare(Description{
		Name: "hostile/old-build-loses", Severity: Error,
		Meaning: "An old build accepts one of today's saves and does not keep it whole. The path names the build.",
		Example: "A player opens a cloud save on a laptop that is not updated, and its next autosave has no pets.",
		Fix:     raiseTheVersion,
	})
	HostileOldBuildCrashes = Declare(Description{
		Name: "hostile/old-build-crashes", Severity: Error,
		Meaning: "An old build crashes or hangs on one of today's saves. The path names the build.",
		Example: "The old loader reads the whole file before it looks at the version.",
		Fix:     raiseTheVersion,
	})
	RoundTripEnvironment = Declare(Description{
		Name: "roundtrip/environment", Severity: Error,
		Meaning: "A save that works on this machine fails in one of the target's `environments`, or on its way back from there.",
		Example: "Under a German locale the loader reads `1.5` as 15.",
		Fix:     "Write and read numbers, dates and cases in a fixed culture, and times in UTC or with their offset.",
	})
)
