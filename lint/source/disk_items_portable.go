//go:build !(linux && (amd64 || arm64))

package source

import "os"

// readFrom adds the items of an open folder, and closes that.
func (s *items) readFrom(folder *os.File) error {
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	for _, entry := range entries {
		s.add([]byte(entry.Name()), entry.Type())
	}
	return err
}
