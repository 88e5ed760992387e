package hostile

// Bytes returns one of the save's files, as it is or inside all its wrappers, and a way to make an attack of other bytes in their place.
func (s *Subject) Bytes(index int, inside bool) (data []byte, rewrite func([]byte) Attack) {
	f := s.openFile(s.Save, index)
	l := f.plain
	for !inside && l.outer != nil {
		l = l.outer
	}
	return l.data, func(changed []byte) Attack {
		return f.attacks(l, []Damage{survived("changed-bytes", "with some bytes changed", func() []byte { return changed })})[0]
	}
}
