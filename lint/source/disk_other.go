//go:build !unix

package source

import "os"

func readFile(path string, limit int64) (Content, error) {
	file, err := os.Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Content{}, err
	}
	text, err := readAll(file, info.Size(), limit)
	return Content{Text: text}, err
}

// stampFile promises nothing: here, a program can write a file and put all its times back.
func stampFile(string) Stamp { return Stamp{} }
