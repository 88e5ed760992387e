package worker

import (
	"flag"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

// marksOfLoad gives the save to Game.Load, and to a new game if there can be one, as each may run code that the other does not.
func (s *server) marksOfLoad(request *protocol.Message) *protocol.Message {
	p := &player{server: s, current: &target.Result{}}
	if s.game.Start != nil {
		p.live = s.game.Start()
	}
	if p.live.Observe != nil {
		p.live.Observe(p.observe)
	}
	s.guard.begin(request)
	eachPackage(func(marks flag.Value) { _ = marks.Set("") }) // it cannot fail
	copied := slices.Clone(request.Save)
	for i := range copied {
		copied[i].Data = slices.Clone(copied[i].Data)
	}
	if s.game.Start != nil {
		_ = p.live.read(copied) // what a refusal runs counts too
		s.guard.begin(request)
	}
	_, _ = s.game.Read(request.Save)
	reply := &protocol.Message{Kind: protocol.Done}
	eachPackage(func(marks flag.Value) { reply.Data = append(reply.Data, marks.String()...) })
	return reply
}

func eachPackage(visit func(marks flag.Value)) {
	flag.VisitAll(func(f *flag.Flag) {
		if strings.HasPrefix(f.Name, protocol.MarksFlag) {
			visit(f.Value)
		}
	})
}
