//go:build !unix

package source

import (
	"io"
	"os"
)

func open(path string) (io.ReadCloser, error) { return os.Open(path) }
