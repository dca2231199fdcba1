package session

import (
	"context"
	"sync"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
)

// preloadDuringFetch reads the working tree while git waits for a remote. A job has checked out what it is to check,
// so the check then knows nearly every file by its hash. The result ends that.
func (s *Session) preloadDuringFetch() (finish func()) {
	var loading sync.WaitGroup
	s.repository.BeforeFetch = sync.OnceFunc(func() { loading.Go(s.preload) })
	return func() {
		s.repository.BeforeFetch = nil
		loading.Wait()
	}
}

func (s *Session) preload() {
	// A fetch closes the files of the session's own repository.
	repository, err := gitx.Open(s.root, s.current, s.env)
	if err != nil {
		return
	}
	defer repository.Close()
	sides, _ := repository.Whole("") // only a commit can be missing
	request := engine.Request{Sides: sides, Rules: s.rules, Scope: s.scope, Cache: s.cache(), Memory: s.memory}
	s.memory = engine.Preload(context.Background(), request)
}
