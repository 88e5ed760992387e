package finding

// The rules of a scan.
var (
	SchemaSaveDamaged = Declare(Description{
		Name: "schema/save-damaged", Severity: Error,
		Meaning: "A scan found a file that starts like a save of its engine and then breaks the format's rules.",
		Example: "A save was cut off when the disk filled up.",
		Fix:     "Restore the file from a backup.",
	})
)
