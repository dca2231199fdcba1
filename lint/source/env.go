package source

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// Env is a set of environment variables, as os.Environ gives them. Nothing below cmd reads the process's own.
type Env []string

// Get returns the value of a variable, or "". A later entry wins, as it does for a child process.
func (e Env) Get(name string) string {
	for _, variable := range slices.Backward(e) {
		key, value, _ := strings.Cut(variable, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// LookPath finds a program in the folders of PATH. It passes over relative ones, which could be in a checked tree.
func (e Env) LookPath(program string) (string, error) {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

// IsShellWord reports whether a text means itself in any shell, so that a command which holds it can be shown as it is.
func IsShellWord(text string) bool {
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-+", r)
	}
	return text != "" && text[0] != '-' && !strings.ContainsFunc(text, func(r rune) bool { return !isPlain(r) })
}
