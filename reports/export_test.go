package reports

func (r Report) Answer() string { return r.document().Answer() }

func (r Report) PatchNotes() string { return r.document().PatchNotes() }

func (r Report) Comparison() *comparison { return r.document().Comparison }

func (r Report) Outcome() string { return r.document().Outcome() }
