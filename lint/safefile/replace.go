package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// replace writes a temporary file, and puts it in the target's place.
func replace(target string, data []byte, options Options) error {
	write := func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	}
	return throughTemporary(target, write, options, func(temporary string) error {
		if options.Expect == nil {
			return os.Rename(temporary, target)
		}
		// Writing took long enough for someone to save the file.
		if !holds(target, *options.Expect) {
			return ErrChanged
		}
		return swap(temporary, target, *options.Expect, string(data))
	})
}

// throughTemporary writes a temporary file beside the target, and has install put it in place.
func throughTemporary(target string, write func(io.Writer) error, options Options, install func(string) error) error {
	beforeWriting()
	writing.RLock()
	defer writing.RUnlock()

	folder := filepath.Dir(target)
	Sweep(folder)
	release := shareFolder(folder)
	defer release()

	temporary := filepath.Join(folder, temporaryName())
	defer os.Remove(temporary)
	if err := writeTemporary(temporary, target, write, options); err != nil {
		return err
	}
	return install(temporary)
}

func writeTemporary(temporary, target string, write func(io.Writer) error, options Options) error {
	old, err := os.Lstat(target)
	exists := err == nil
	mode := fs.FileMode(0o666) // the umask narrows it
	if exists {
		mode = 0o600 // the old file may be private
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if exists {
		copyOwner(file, old) // first, since it clears the setuid bit
		if err := file.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	if !options.Disposable {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return file.Close()
}

// swap replaces a target that held oldText a moment ago. Where the system can exchange two files, it then looks at
// what it took away, and puts that back if it was saved in that moment or is about to be.
func swap(temporary, target, oldText, newText string) error {
	if exchange(temporary, target) != nil {
		// Trying took time too.
		if !holds(target, oldText) {
			return ErrChanged
		}
		return os.Rename(temporary, target)
	}
	if !isOpenForWriting(temporary) && holds(temporary, oldText) {
		return nil
	}
	if err := exchange(temporary, target); err != nil {
		return err
	}
	if isOpenForWriting(temporary) || !holds(temporary, newText) {
		// It was saved once more between the two exchanges, and the later save counts.
		if err := os.Rename(temporary, target); err != nil {
			return err
		}
	}
	return ErrChanged
}

func holdsExpected(path string, expected *string) bool {
	return expected == nil || holds(path, *expected)
}

// holds reports whether a regular file has exactly this text. An absent file holds "".
func holds(path, text string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return text == ""
	}
	if !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && string(data) == text
}

// cannotBeReplaced recognises a folder that takes no new file, and a file that is a mount point.
func cannotBeReplaced(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EBUSY)
}
