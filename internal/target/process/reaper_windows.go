package process

// Windows needs no reaper to end a tree, which is a job object.

func startReaper() {}

func reapIn(string) {}
