// Package lsp is the language server. It keeps one session for each repository in which the editor works, and speaks
// the protocol; lint/editor has what it says about a document.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/wisk-lint/wisk-lint/lint/session"
)

// server handles one message at a time, in their order. Checks run in between: see keepChecking.
type server struct {
	protocol.UnimplementedServer
	// options are those of every session, but for the folder.
	options session.Options
	version string
	client  protocol.Client
	// wake has a value while there may be something to check.
	wake chan struct{}
	exit func()

	// mu is held while a message is handled or a check runs, and guards the rest.
	mu         sync.Mutex
	folders    []string
	workspaces []*workspace
	buffers    map[uri.URI]*buffer
	// canWatch is true if the editor offers to report changes on disk, and isWatching once it has agreed to.
	canWatch, isWatching bool
	isShutDown           bool
}

// ErrNoShutdown is returned by Serve if the editor left without asking the server to shut down.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Serve answers an editor until that leaves. Options.Dir is not used.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options session.Options, version string) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
	s := &server{
		options: options,
		version: version,
		client:  protocol.ClientDispatcher(conn),
		wake:    make(chan struct{}, 1),
		exit:    exit,
		buffers: map[uri.URI]*buffer{},
	}
	// protocol.NewServer would handle messages at the same time, and so apply edits out of order.
	conn.Go(ctx, s.inTurn(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	go s.keepChecking(ctx)
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}

	exit()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.workspaces {
		w.session.Close()
	}
	if !s.isShutDown {
		return errors.Join(ErrNoShutdown, conn.Err())
	}
	return nil
}

// inTurn also keeps the connection open after a bad notification or a panic, either of which would end it.
func (s *server) inTurn(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("wisk-lint crashed on %s: %v; please report it", request.Method(), cause)
			}
			if err != nil && !request.IsCall() {
				message := &protocol.LogMessageParams{Type: protocol.MessageTypeLog, Message: err.Error()}
				_ = s.client.LogMessage(ctx, message)
				err = nil
			}
		}()
		return handle(ctx, request)
	}
}

// codec is the protocol's JSON, which knows its unions.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
