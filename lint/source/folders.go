package source

// Folders is a set of folders. Looking a path up takes one step for each of its own folders, however large the set.
type Folders map[string]bool

// NewFolders returns the set of some folders.
func NewFolders(dirs []string) Folders {
	set := make(Folders, len(dirs))
	for _, dir := range dirs {
		set[dir] = true
	}
	return set
}

// Innermost returns the deepest folder of the set that a path is or lies in.
func (set Folders) Innermost(path string) (dir string, found bool) {
	for dir = path; len(set) > 0; dir = Parent(dir) {
		if set[dir] {
			return dir, true
		}
		if dir == "" {
			break
		}
	}
	return "", false
}

// Hold reports whether a path is one of the folders, or lies in one.
func (set Folders) Hold(path string) bool {
	_, found := set.Innermost(path)
	return found
}
