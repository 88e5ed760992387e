package schema

// HoldsBytes reports whether [Bytes] made v, as a format does for what it does not read as values.
func (v Value) HoldsBytes() bool { return v.has(rawBytes) }
