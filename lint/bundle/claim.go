package bundle

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ClaimKind is what a free-text reference plainly says to exist.
type ClaimKind uint8

// The values of ClaimKind.
const (
	// NoClaim is for prose, a command, a URL, and anything else that may not be in the repository.
	NoClaim ClaimKind = iota
	FileClaim
	FolderClaim
	RecordClaim
)

// Claim is a reference that the repository can confirm.
type Claim struct {
	Kind ClaimKind
	// Name is the path or the id. Line is 0 if none is given.
	Name string
	Line int
}

var (
	// fileExtensions tell a file from a branch, a version, a host or a symbol, which may all have a dot too.
	fileExtensions = strings.Fields(`adoc astro bash bat c cc cfg cjs clj conf cpp cs css csv dart diff ex exs feature
		gif go gradle h hpp hs html ini ipynb java jpeg jpg js json jsonl jsx kt lock log lua md mdx mjs mod out
		parquet patch pdf php png proto ps1 py pyi rb rs rst scala scss sh sql svelte svg swift tex tf toml ts tsv tsx
		txt vue xml yaml yml zig`)
	// doubtfulExtensions also end names that are no files, such as Node.js, docs.rs and console.log.
	doubtfulExtensions = strings.Fields("js log mod out rs sh")
	// usualFolders start a path of this repository even if it lacks them: no owner or host is called so.
	usualFolders = strings.Fields(`.github .wisk app benchmarks cmd config doc docs examples handoffs internal lib
		logs pkg reports results runs scripts skills spec src test tests wiki`)

	plainPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\pL\pM\pN_.][\pL\pM\pN_.+-]*(/[\pL\pM\pN_.+-]+)*$`)
	})
	// recordID matches the ids that Wisk gives, and those of knowledge. It leaves out the kinds that `wisk init`
	// installs, since a later Wisk may bring more of them.
	recordID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(runs/\d{8}[Tt]|(handoffs|wiki|skills|proposals|experiences)/|` +
			`run-(readings|goals|decisions|evidence|checks|outcomes|observations|skill-uses|executions)/)`)
	})
)

// ClaimOf reads a reference. In any doubt it is no claim.
func (b *Bundle) ClaimOf(reference string) Claim {
	text := strings.Trim(strings.TrimSpace(reference), "`")
	name, line := SplitMention(text)
	isOneWord := len(strings.Fields(text)) == 1 && !strings.Contains(text, "://")
	if !isOneWord || !plainPath().MatchString(name) || strings.Contains(name, "..") {
		return Claim{}
	}
	name = path.Clean(name)
	if b.isUnstored(name) {
		return Claim{}
	}
	return Claim{Kind: b.kindOfClaim(text, name, line), Name: name, Line: line}
}

func (b *Bundle) kindOfClaim(text, name string, line int) ClaimKind {
	top, _, hasFolder := strings.Cut(name, "/")
	startsHere := slices.Contains(usualFolders, top) || b.Files.Is(top, source.Dir) || strings.HasPrefix(text, "./")
	extension := strings.TrimPrefix(path.Ext(name), ".")
	namesPlace := line > 0 || strings.Contains(text, "::")
	switch {
	case strings.HasSuffix(text, "/") || strings.HasSuffix(text, `\`):
		// Git stores no empty folder, and those of a bundle are often empty.
		if startsHere && !source.Within(name, b.Root) && !isBundleFolder(name) {
			return FolderClaim
		}
	case !slices.Contains(fileExtensions, extension):
		if line > 0 && b.Files.Is(name, source.File) {
			return FileClaim
		}
		if recordID().MatchString(name) && !isBundleFolder(name) {
			return RecordClaim
		}
	case hasFolder:
		mayBeHost := strings.Contains(top, ".")
		if startsHere || namesPlace && !mayBeHost {
			return FileClaim
		}
	case startsHere || namesPlace || !slices.Contains(doubtfulExtensions, extension):
		return FileClaim
	}
	return NoClaim
}

// isBundleFolder reports whether a path, taken from a bundle's root, is one of the folders that Wisk writes to.
func isBundleFolder(name string) bool {
	return slices.Contains([]string{
		"experiences", "experiences/records", "experiences/runs", "experiences/handoffs", "runs", "handoffs",
		"wiki", "wiki/entries", "skills", "skills/active", "skills/proposals", "skills/evaluations",
	}, name)
}

// isUnstored reports whether a path may be on the agent's disk, and yet in no commit.
func (b *Bundle) isUnstored(name string) bool {
	home := source.Parent(b.Root)
	folders := []string{".git", ManagedFolder(b.Root), "system"}
	if source.Base(home) == ".wisk" {
		for _, installed := range []string{"specs", "manifest.json", ".gitignore"} {
			folders = append(folders, source.Join(home, installed), installed)
		}
	}
	return source.NewFolders(folders).Hold(name) || b.Files.files.GitIgnores(name)
}

// LinesOf returns the number of lines of the longest file that a claim may mean, and whether there is any such thing.
// A path may start in any folder, since an agent writes it from where it works. What is not counted has endless lines.
//
// It reads files that a Tree would not, and so is for the checks of a change alone: see IsRename.
func (b *Bundle) LinesOf(from *Record, claim Claim) (lines int, exists bool) {
	const endless = math.MaxInt
	files := b.Files.files
	if claim.Kind == RecordClaim {
		isKnown := b.Cited(from, claim.Name) != nil || b.runBySlug(source.Base(claim.Name)) != nil
		if isKnown || len(files.EndingIn(claim.Name+".md")) > 0 {
			return endless, true
		}
	}
	entry, isAtTop := files.Find(claim.Name)
	candidates := []source.Entry{entry}
	if !isAtTop {
		if files.Exists(claim.Name) || b.Cited(from, claim.Name) != nil && claim.Line == 0 {
			return endless, true
		}
		candidates = files.EndingIn(claim.Name)
	}
	for _, candidate := range candidates {
		if claim.Line == 0 || candidate.Kind != source.File {
			return endless, true
		}
		text, err := files.Read(candidate)
		if err != nil || strings.HasPrefix(text, "version https://git-lfs.") {
			return endless, true
		}
		lines = max(lines, source.CountLines(text))
	}
	return lines, len(candidates) > 0
}

// Confirms reports whether the bundle's side has what a record claims.
func (b *Bundle) Confirms(from *Record, claim Claim) bool {
	lines, exists := b.LinesOf(from, claim)
	return exists && claim.Line <= lines
}
