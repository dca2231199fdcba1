package discover

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// WiskFolder is where `wisk init` installs Wisk in a repository.
const WiskFolder = ".wisk"

// KeptFolders are the only folders of a bundle in which `wisk init` accepts files that it did not install.
var KeptFolders = []string{"local", "experiences", "wiki", "skills"}

// IsConsumerRoot reports whether a bundle is the one that `wisk init` completes. It does not look in .wikiskill.
func IsConsumerRoot(root string) bool {
	return IsWiskRoot(root) && source.Base(source.Parent(root)) == WiskFolder
}

// IsKept reports whether a path is, or lies in, one of the KeptFolders of a bundle.
func IsKept(path, root string) bool {
	return slices.ContainsFunc(KeptFolders, func(name string) bool {
		return source.Within(path, source.Join(root, name))
	})
}

// WiskFolders returns the WiskFolder around each bundle that has one, and that at the top if it has no bundle yet.
func WiskFolders(files *source.Snapshot, roots []string) []string {
	var folders []string
	isInside := func(root string) bool { return source.Within(root, WiskFolder) }
	hasBundle := files.Is(source.Join(WiskFolder, "knowledge"), source.Dir) || slices.ContainsFunc(roots, isInside)
	if files.Is(WiskFolder, source.Dir) && !hasBundle {
		folders = append(folders, WiskFolder)
	}
	for _, root := range roots {
		if IsConsumerRoot(root) {
			folders = append(folders, source.Parent(root))
		}
	}
	return sortedSet(folders)
}
