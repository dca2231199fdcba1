package strict

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Error is a fault at a place in the config or the baseline.
type Error struct {
	Path    string
	At      source.Position
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Path, e.At.Line, e.At.Column, e.Message)
}
