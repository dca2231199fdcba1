package session

import (
	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// startPreload reads the commit that is checked out while git waits for a remote. A job has checked out what it is
// to check, so the check then knows nearly every file by its hash.
func (s *Session) startPreload(checkedOut *source.Sides) {
	if s.preload == nil {
		request := engine.Request{Sides: checkedOut, Rules: s.rules, Scope: s.scope, Cache: s.cache(), Memory: s.memory}
		s.preload = engine.StartPreload(request)
	}
}

func (s *Session) stopPreload() {
	if s.preload != nil {
		s.preload.Stop()
		s.preload = nil
	}
}
