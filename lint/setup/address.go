// Package setup writes the files that make a repository run wisk-lint.
package setup

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint"
)

// Origin is where wisk-lint's own repository is, and the release to take from it.
type Origin struct {
	// Address is what git clones.
	Address  string
	Revision string
	// GitHub is OWNER/NAME if the repository is on GitHub; Dir, its folder if it is on this machine.
	GitHub, Dir string
}

// ParseOrigin reads a git URL, a folder, or OWNER/NAME on GitHub.
func ParseOrigin(address string) (Origin, error) {
	hasControl := strings.ContainsFunc(address, unicode.IsControl)
	if hasControl || strings.Contains(address, "${{") || strings.HasPrefix(address, "-") {
		return Origin{}, fmt.Errorf("%s is not the address of a repository", lint.Quote(address))
	}
	parsed, err := url.Parse(address)
	isURL := err == nil && strings.Contains(address, "://") && (parsed.Host != "" || parsed.Scheme == "file")
	if isURL && parsed.User != nil && parsed.Scheme != "ssh" {
		return Origin{}, errors.New("the address holds a user name or a password, which would be committed; " +
			"leave that to git's credential helper")
	}
	if isURL && parsed.Scheme == "file" {
		return Origin{Address: address, Dir: folderOf(parsed)}, nil
	}
	if info, err := os.Stat(address); err == nil && info.IsDir() {
		dir, err := filepath.Abs(address)
		return Origin{Address: dir, Dir: dir}, err
	}
	const site = `(?:https?://|ssh://git@)(?:www\.)?github\.com/|git@github\.com:|github\.com/`
	const ownerAndName = `\w[\w-]*/[\w.-]+?`
	onGitHub := regexp.MustCompile(`^(` + site + `)?(` + ownerAndName + `)(?:\.git)?/?$`)
	switch parts := onGitHub.FindStringSubmatch(address); {
	case parts != nil && (parts[1] == "" || parts[1] == "github.com/"):
		return Origin{Address: "https://github.com/" + parts[2], GitHub: parts[2]}, nil
	case parts != nil:
		return Origin{Address: address, GitHub: parts[2]}, nil
	case isURL || regexp.MustCompile(`^[\w.-]+@[\w.-]+:\S+$`).MatchString(address):
		return Origin{Address: address}, nil
	}
	return Origin{}, fmt.Errorf("%s is not a git URL, a folder, or OWNER/NAME on GitHub", lint.Quote(address))
}

// folderOf returns the folder of a file URL. On Windows, a slash stands before the drive: file:///C:/a.
func folderOf(address *url.URL) string {
	if rest := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(address.Path)
}

// IsRevision reports whether a name can be a tag or a commit.
func IsRevision(name string) bool { return regexp.MustCompile(`^\w[\w.+/-]*$`).MatchString(name) }
