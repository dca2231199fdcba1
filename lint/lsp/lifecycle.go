package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // older editors send only this
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.addFolders(folders)
	if workspace := params.Capabilities.Workspace; workspace != nil && workspace.DidChangeWatchedFiles != nil {
		offer := workspace.DidChangeWatchedFiles.DynamicRegistration
		s.canWatch = offer != nil && *offer
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "wisk-lint", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      protocol.Boolean(true),
			},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{"(", "/", "#", "[", `"`, " "}},
			HoverProvider:      protocol.Boolean(true),
			DefinitionProvider: protocol.Boolean(true),
			ReferencesProvider: protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAll},
			},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}, nil
}

func (s *server) addFolders(folders []protocol.WorkspaceFolder) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			s.folders = append(s.folders, folder.URI.FsPath())
		}
	}
}

func (s *server) Initialized(ctx context.Context, _ *protocol.InitializedParams) error {
	if s.canWatch {
		go s.askToWatch(jsonrpc2.DetachContext(ctx)) // its answer is a message, which cannot be read until this returns
	}
	s.openFolders(ctx)
	return nil
}

func (s *server) openFolders(ctx context.Context) {
	for _, folder := range s.folders {
		s.workspaceOf(ctx, folder)
	}
	s.checkSoon()
}

func (s *server) askToWatch(ctx context.Context) {
	err := s.client.RegisterCapability(ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID:              "files",
		Method:          protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*"}]}`),
	}}})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isWatching = err == nil
}

// DidChangeWorkspaceFolders goes on checking the repository of a removed folder, since files of it may still be open.
func (s *server) DidChangeWorkspaceFolders(
	ctx context.Context, params *protocol.DidChangeWorkspaceFoldersParams,
) error {
	for _, removed := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(folder string) bool { return folder == removed.URI.FsPath() })
	}
	s.addFolders(params.Event.Added)
	s.openFolders(ctx)
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.isShutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}
