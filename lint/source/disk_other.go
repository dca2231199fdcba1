//go:build !unix

package source

import "os"

// openFolders holds nothing here, where a file is always opened by its whole path.
type openFolders struct{}

func (d Disk) readFolder(path string, into *items) error {
	folder, err := os.Open(d.OSPath(path))
	if err != nil {
		return err
	}
	return into.readFrom(folder)
}

// Expect does nothing here.
func (Disk) Expect(string, int) {}

func (d Disk) readFile(path string, limit int64, into *Buffer) (Content, error) {
	file, err := os.Open(d.OSPath(path))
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

// Stamp promises nothing: here, a program can write a file and put all its times back.
func (Disk) Stamp(Entry) Stamp { return Stamp{} }
