//go:build !unix

package source

import "os"

const opensInFolders = false

func openFolder(_ *os.File, path string) (*os.File, error) { return os.Open(path) }

func readFile(_ *os.File, path string, limit int64, into *Buffer) (Content, error) {
	file, err := os.Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Content{}, err
	}
	text, err := into.readAll(file, info.Size(), limit)
	return Content{Text: text}, err
}

// stampFile promises nothing: here, a program can write a file and put all its times back.
func stampFile(*os.File, string) Stamp { return Stamp{} }
