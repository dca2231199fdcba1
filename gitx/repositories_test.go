package gitx_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

type dir = *linttest.Dir

// seed gives a repository the branches main and side, forked two commits back, with awkward file names.
func seed(d dir) dir {
	d.Helper()
	for _, name := range []string{"kb/a.md", "kb/a/x.md", "kb/a-b/x.md", "kb/with space.md", "kb/tab\tname.md", "kb/-dash.md", "kb/ação.md", "src/deep/main.go", "top.md"} {
		if runtime.GOOS == "windows" {
			name = strings.ReplaceAll(name, "\t", " ")
		}
		d.Write(name, name+"\nfirst\n")
	}
	d.OK(os.Symlink("a.md", d.Join("kb/link.md")))
	d.Commit()
	d.Write("kb/a.md", "second\n").Commit()
	d.Git("checkout", "--quiet", "-b", "side")
	d.Write("kb/side.md", "side\n").Commit()
	d.Git("checkout", "--quiet", "main")
	d.Write("kb/a/x.md", "third\n").Write("src/deep/main.go", "third\n").Commit()
	d.Git("tag", "--annotate", "--message=v1", "v1")
	return d
}

// stage leaves one file staged and then edited again, so that neither HEAD nor the disk has what the index has.
func stage(d dir) dir {
	d.Helper()
	d.Write("kb/a.md", "staged\n").Write("kb/new.md", "new\n").Git("add", "kb/a.md", "kb/new.md")
	return d.Write("kb/a.md", "edited again\n")
}

func gits(d dir, commands ...string) dir {
	d.Helper()
	for _, command := range commands {
		d.Git(strings.Fields(command)...)
	}
	return d
}

func plain(commands ...string) func(*testing.T) dir {
	return func(t *testing.T) dir { return stage(gits(seed(linttest.NewRepository(t)), commands...)) }
}

func cloned(flags string, commands ...string) func(*testing.T) dir {
	return func(t *testing.T) dir {
		origin := gits(seed(linttest.NewRepository(t)), "config uploadpack.allowFilter true")
		return stage(gits(origin.Clone(strings.Fields(flags)...), append([]string{"branch side origin/side"}, commands...)...))
	}
}

func initWith(flag string) func(*testing.T) dir {
	return func(t *testing.T) dir {
		d := linttest.NewDir(t)
		if d.Try("git", "init", flag).Code != 0 {
			t.Skipf("this git has no `init %s`", flag)
		}
		return stage(seed(d))
	}
}

func worktree(flags string) func(*testing.T) dir {
	return func(t *testing.T) dir {
		d, linked := seed(linttest.NewRepository(t)), linttest.NewDir(t)
		if d.Try("git", strings.Fields("worktree add -b linked "+flags+" "+linked.Path)...).Code != 0 {
			t.Skipf("this git has no `worktree add %s`", flags)
		}
		linked.Write("kb/linked.md", "only here\n").Commit()
		return stage(linked)
	}
}

func submodule(t *testing.T) dir {
	d := seed(linttest.NewRepository(t))
	d.Git("submodule", "--quiet", "add", seed(linttest.NewRepository(t)).URL(), "kb/module")
	d.Commit()
	return d
}

func sharing(relative bool) func(*testing.T) dir {
	return func(t *testing.T) dir {
		origin, d := gits(seed(linttest.NewRepository(t)), "gc --quiet"), linttest.NewDir(t)
		gits(d, "clone --quiet --shared "+origin.Path+" .", "branch side origin/side")
		if path, _ := filepath.Rel(d.Join(".git/objects"), origin.Join(".git/objects")); relative {
			d.Write(".git/objects/info/alternates", path+"\n")
		}
		return stage(d)
	}
}

var repositories = []struct {
	name string
	// needsGit marks what go-git cannot read. Everything else is read with no git on PATH.
	needsGit bool
	build    func(*testing.T) dir
}{
	{"plain", false, plain()},
	{"from a subfolder", false, func(t *testing.T) dir { return plain()(t).Sub("kb/a") }},
	{"first commit", false, func(t *testing.T) dir { return stage(linttest.NewRepository(t)) }},
	{"no index yet", false, func(t *testing.T) dir { return linttest.NewRepository(t) }},
	{"superproject", false, func(t *testing.T) dir { return stage(submodule(t)) }},
	{"inside a submodule", false, func(t *testing.T) dir { return stage(gits(submodule(t).Sub("kb/module"), "branch side origin/side")) }},
	{"separate git dir", false, func(t *testing.T) dir { return initWith("--separate-git-dir=" + t.TempDir())(t) }},
	{"linked worktree", false, worktree("")},
	{"linked worktree with relative paths", false, worktree("--relative-paths")},
	{"linked worktree in a hook", false, func(t *testing.T) dir {
		d := worktree("")(t)
		return d.With("GIT_DIR=" + d.Git("rev-parse", "--absolute-git-dir"))
	}},
	{"GIT_DIR and GIT_WORK_TREE", false, func(t *testing.T) dir {
		d, elsewhere := plain()(t), filepath.Join(t.TempDir(), "store")
		return d.Move(".git", elsewhere).With("GIT_DIR="+elsewhere, "GIT_WORK_TREE="+d.Path)
	}},
	{"GIT_INDEX_FILE", false, func(t *testing.T) dir {
		d := plain()(t).With("GIT_INDEX_FILE=.git/next-index.lock")
		return gits(d.Write("top.md", "only in the other index\n"), "read-tree HEAD", "add top.md")
	}},
	{"index v4", false, plain("update-index --index-version 4")},
	{"index extensions", false, plain("config core.untrackedCache true", "config index.recordEndOfIndexEntries true", "config index.recordOffsetTable true", "config index.threads 2", "status")},
	{"skipHash", false, plain("config feature.manyFiles true", "config index.skipHash true")},
	{"split index", false, plain("config splitIndex.maxPercentChange 100", "update-index --split-index", "rm --quiet top.md")},
	{"split index v4", false, plain("update-index --index-version 4", "config splitIndex.maxPercentChange 100", "update-index --split-index", "mv top.md kb/moved.md")},
	{"sparse checkout", false, plain("sparse-checkout set kb")},
	{"sparse checkout, disabled", false, plain("sparse-checkout set kb", "sparse-checkout disable")},
	{"sparse index", false, plain("sparse-checkout set --sparse-index kb/a")},
	{"worktreeConfig", false, plain("config extensions.worktreeConfig true")},
	{"intent to add", false, func(t *testing.T) dir {
		return gits(plain()(t).Write("kb/later/b.md", "later\n"), "add --intent-to-add kb/later")
	}},
	{"shallow, depth 1", false, cloned("--depth=1 --no-single-branch")},
	{"shallow, depth 2", false, cloned("--depth=2 --no-single-branch")},
	{"partial", true, cloned("--filter=blob:none")},
	{"partial without trees", true, cloned("--filter=tree:0")},
	{"partial and sparse", true, cloned("--filter=blob:none --sparse", "sparse-checkout set kb")},
	{"extensions.partialClone", false, plain("config core.repositoryFormatVersion 1", "config extensions.partialClone origin")},
	{"alternates", false, sharing(false)},
	{"relative alternates", false, sharing(true)},
	{"multi-pack index, cruft pack, commit graph", false, plain("repack -q --cruft -d", "multi-pack-index write", "commit-graph write --reachable", "pack-refs --all")},
	{"maintenance packs", false, plain("maintenance run --quiet --task=loose-objects", "maintenance run --quiet --task=loose-objects")},
	{"config that go-git refuses", false, plain("config remote.o.fetch ^refs/heads/x", "config branch.main.rebase merges", "config branch.main.merge refs/pull/1/head")},
	{"autocrlf", false, cloned("--config=core.autocrlf=true")},
	{"criss-cross merges", false, func(t *testing.T) dir {
		d := gits(seed(linttest.NewRepository(t)), "branch old")
		gits(d.With("GIT_COMMITTER_DATE=2040-01-01T00:00:00Z"), "checkout --quiet side", "commit --quiet --allow-empty --message=later", "branch fork", "merge --quiet old")
		return stage(gits(d, "checkout --quiet main", "merge --quiet fork"))
	}},
	{"SHA-256", true, initWith("--object-format=sha256")},
	{"reftable", true, initWith("--ref-format=reftable")},
}

// answers is what a reader says about a repository: files by side and path, and commits by question.
type answers map[string]string

func gitsAnswers(d dir) answers {
	all := answers{}
	top := d.Sub(d.Git("rev-parse", "--show-toplevel"))
	list := func(side, tree string) {
		for entry := range strings.SplitSeq(top.Git("ls-tree", "-rz", tree), "\x00") {
			if meta, path, found := strings.Cut(entry, "\t"); found && strings.HasPrefix(meta, "100") {
				all[side+" "+path] = top.Try("git", "cat-file", "blob", strings.Fields(meta)[2]).Stdout
			}
		}
	}
	list("index", top.Git("write-tree"))
	for _, revision := range []string{"HEAD", "side", "v1", "main~1", "@^", "side^0~1"} {
		if commit := d.Try("git", "rev-parse", "--verify", revision+"^{commit}"); commit.Code == 0 {
			all[revision] = strings.TrimSpace(commit.Stdout)
			list(revision, all[revision])
		}
	}
	if base := d.Try("git", "merge-base", "HEAD", "side"); base.Code == 0 {
		all["merge base"], all["abbreviated"] = strings.TrimSpace(base.Stdout), strings.TrimSpace(base.Stdout)
	}
	return all
}

func ourAnswers(d dir) (answers, error) {
	r, err := gitx.Open(d.Path, d.Path, os.Environ())
	if err != nil {
		return nil, err
	}
	defer r.Close()
	all := answers{}
	list := func(side string, files *source.Snapshot) error {
		files.Walk("", func(entry source.Entry) bool {
			if entry.Kind == source.File {
				all[side+" "+entry.Path], _ = files.Read(entry)
			}
			return true
		})
		return files.Err()
	}
	if _, err := r.Head(); err != nil {
		return nil, err
	}
	staged, err := r.Staged()
	if err != nil {
		return nil, err
	}
	ids := map[string]gitx.ID{}
	for _, revision := range []string{"HEAD", "side", "v1", "main~1", "@^", "side^0~1"} {
		if id, err := r.Resolve(revision); err == nil {
			files, _ := r.Commit(id)
			if all[revision], ids[revision], err = id.String(), id, list(revision, files); err != nil {
				return nil, err
			}
		}
	}
	if base, err := r.MergeBase(ids["HEAD"], ids["side"]); ids["HEAD"] != "" && err == nil {
		abbreviated, _ := r.Resolve(base.String()[:9])
		all["merge base"], all["abbreviated"] = base.String(), abbreviated.String()
	}
	return all, list("index", staged)
}

func TestEveryKindOfRepositoryGivesGitsOwnAnswers(t *testing.T) {
	for _, repository := range repositories {
		t.Run(repository.name, func(t *testing.T) {
			d := repository.build(t)
			t.Chdir(d.Path)
			for _, variable := range d.Command("").Env {
				if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
					t.Setenv(name, value)
				}
			}
			path := os.Getenv("PATH")
			t.Setenv("PATH", "")
			got, err := ourAnswers(d)
			if t.Setenv("PATH", path); repository.needsGit {
				// A revision that cannot be read is left out of the answers, so a partial clone may fail only there.
				if err == nil && got["main~1"] != "" || err != nil && !strings.Contains(err.Error(), "install git") {
					t.Fatalf("without git, want an error that names it, got %v", err)
				}
				got, err = ourAnswers(d)
			}
			d.OK(err)
			if want := gitsAnswers(d); !maps.Equal(got, want) {
				t.Fatalf("got  %q\nwant %q", got, want)
			}
		})
	}
}

// configured writes files, given as pairs of a path and a text, into a home folder. HOME stands for it in the
// texts and the variables, and REPOSITORY for the repository.
func configured(variables string, files ...string) func(dir) dir {
	return func(d dir) dir {
		home := linttest.NewDir(d.TB).Write("mine", "new.md\n").Write("other", "b.md\n")
		expand := strings.NewReplacer("=HOME", "="+filepath.ToSlash(home.Path), "REPOSITORY", filepath.ToSlash(d.Path))
		for i := 0; i < len(files); i += 2 {
			home.Write(expand.Replace(files[i]), expand.Replace(files[i+1]))
		}
		d = d.With("HOME="+home.Path, "XDG_CONFIG_HOME=", "GIT_CONFIG_GLOBAL="+home.Join(".gitconfig"))
		return d.With(strings.Fields(expand.Replace(variables))...)
	}
}

func after(commands ...string) func(dir) dir {
	return func(d dir) dir { return gits(d, commands...) }
}

func absent(flag string, paths ...string) func(dir) dir {
	return func(d dir) dir {
		d.Git(append([]string{"update-index", flag}, paths...)...)
		return d.Remove(paths...)
	}
}

const (
	mine   = "[core]\n\texcludesFile = ~/mine\n"
	other  = "[core]\n\texcludesFile = ~/other\n"
	system = "GIT_CONFIG_NOSYSTEM=0 GIT_CONFIG_SYSTEM=HOME/system"
	// noGlobal takes that variable away, so that git looks in the home folder.
	noGlobal = "GIT_CONFIG_GLOBAL=unset"
	local    = "REPOSITORY/.git/config"
)

var workingTrees = []struct {
	name string
	// needsGit marks a config that only git can resolve. Every other is read with no git on PATH.
	needsGit bool
	prepare  func(dir) dir
}{
	{"plain", false, after()},
	{"sparse checkout", false, after("sparse-checkout set kb")},
	{"sparse index", false, after("sparse-checkout set --sparse-index kb")},
	{"sparse index, with a file in a folded folder", false, func(d dir) dir {
		return gits(d, "sparse-checkout set --sparse-index kb").Write("src/deep/new.go", "")
	}},
	{"skip-worktree", false, absent("--skip-worktree", "top.md", "kb/.gitignore", "src/deep/main.go")},
	{"assume-unchanged", false, absent("--assume-unchanged", "top.md", "kb/a/x.md")},
	{"core.symlinks", false, func(d dir) dir {
		return gits(d.Remove("kb/link.md"), "config core.symlinks false", "checkout kb/link.md")
	}},
	{"core.ignoreCase", false, after("config core.ignoreCase true")},
	{"core.ignoreCase without a value", true, configured("", local, "[core]\n\tignoreCase\n")},
	{"core.ignoreCase turned off", true, configured("", ".gitconfig", "[core]ignoreCase=1", local, "[core]ignoreCase=")},
	{"default excludes", false, configured("", ".config/git/ignore", "new.md\n")},
	{"default excludes under XDG", false, configured("XDG_CONFIG_HOME=HOME/x", "x/git/ignore", "new.md\n")},
	{"default excludes turned off", false, configured("",
		".config/git/ignore", "new.md\n", local, "[core]\nexcludesFile=")},
	{"system", false, configured(system, "system", mine)},
	{"system turned off", false, configured(system+" GIT_CONFIG_NOSYSTEM=yes", "system", mine)},
	{"XDG over system", false, configured(system+" "+noGlobal, "system", other, ".config/git/config", mine)},
	{"global over XDG", false, configured(noGlobal, ".config/git/config", other, ".gitconfig", mine)},
	{"GIT_CONFIG_GLOBAL", false, configured("GIT_CONFIG_GLOBAL=HOME/g", "g", mine, ".gitconfig", other)},
	{"local over global", false, configured("", ".gitconfig", other, local, mine)},
	{"worktree over local", false, configured("",
		local, other+"repositoryFormatVersion=1\n[extensions]\nworktreeConfig=true\n", local+".worktree", mine)},
	{"worktree without its extension", true, configured("", local, other, local+".worktree", mine)},
	{"GIT_CONFIG_COUNT", false, configured(
		"GIT_CONFIG_KEY_3=core.excludesFile GIT_CONFIG_VALUE_3=~/mine", local, other)},
	{"GIT_CONFIG_PARAMETERS", true, configured("GIT_CONFIG_PARAMETERS='core.excludesFile=~/mine'", local, other)},
	{"include", true, configured("GIT_CONFIG=HOME/other", ".gitconfig", other+"[include]path=more\n", "more", mine)},
	{"include from a variable", true, configured(
		"GIT_CONFIG_KEY_3=include.path GIT_CONFIG_VALUE_3=~/more", "more", mine)},
	{"includeIf", true, configured("", "yes", mine, "no", other,
		".gitconfig", "[includeIf \"gitdir:REPOSITORY/\"]path=yes\n[includeIf \"onbranch:side\"]path=no\n")},
	{"quotes and comments", false, configured("", ".gitconfig", "\ufeff[CORE]\r\nExcludesFile = \"~/mine\" ; x\r\n")},
}

const ignoredAtTop = "*.log\n/build/\n!keep.log\nkb/a.md\nkb/a-b/\n\\#*\n**/gen/**\ntrailing.md  \n{a,b}.md\n" +
	"v[[:digit:]].md\n[]x]1.md\n[!a-m]2.md\n[^a-m]3.md\n?4.md\nUPPER.md\n"

const untracked = "x.log keep.log build/a.md kb/build/a.md kb/x.log kb/drafts/a.md kb/private.md kb/a-b/new.md " +
	"kb/#1.md kb/gen/a/b.md kb/trailing.md kb/b.md kb/new.md kb/v1.md kb/vx.md kb/]1.md kb/a2.md kb/z2.md kb/z3.md " +
	"kb/e4.md kb/ж4.md kb/upper.md"

func TestWorktreeListsWhatGitWouldAdd(t *testing.T) {
	origin := seed(linttest.NewRepository(t))
	origin.Write(".gitignore", ignoredAtTop).Write("kb/.gitignore", "\ufeffdrafts\r\n!x.log\r\n").Commit()
	for _, tree := range workingTrees {
		t.Run(tree.name, func(t *testing.T) {
			d := tree.prepare((&linttest.Dir{TB: t, Path: origin.Path}).Clone())
			d.Write(".git/info/exclude", "\ufeffprivate.md\n")
			for name := range strings.FieldsSeq(untracked) {
				d.Write(name, "")
			}
			lister := d.Command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
			linttest.NewRepository(t).Write("a.md", "").Move(".", d.Join("kb/nested"))
			if slices.Contains(lister.Env, noGlobal) {
				isGlobal := func(variable string) bool { return strings.HasPrefix(variable, "GIT_CONFIG_GLOBAL=") }
				lister.Env = slices.DeleteFunc(lister.Env, isGlobal)
			}
			env := slices.Clone(lister.Env)
			if !tree.needsGit {
				env = append(env, "PATH=")
			}
			got := readableFiles(d, env)

			listed, err := lister.Output()
			d.OK(err)
			want := map[string]bool{}
			for path := range strings.SplitSeq(string(listed), "\x00") {
				if path != "" && path != "kb/link.md" && path != "kb/nested/" {
					want[path] = true
				}
			}
			if !maps.Equal(got, want) {
				t.Errorf("got  %v\nwant %v", got, want)
			}
		})
	}
}

// readableFiles says of each file of a working tree whether it can be read.
func readableFiles(d dir, env []string) map[string]bool {
	r, err := gitx.Open(d.Path, d.Path, env)
	d.OK(err)
	defer r.Close()
	found := map[string]bool{}
	files := r.Worktree()
	files.Walk("", func(entry source.Entry) bool {
		if entry.Kind == source.File {
			_, err := files.Read(entry)
			found[entry.Path] = err == nil
		}
		return entry.Kind == source.Dir
	})
	d.OK(files.Err())
	return found
}

// TestMergeBaseOfRandomHistories uses clocks that run backwards as often as forwards.
func TestMergeBaseOfRandomHistories(t *testing.T) {
	d := linttest.NewRepository(t)
	random := linttest.Random(3)
	const commits = 60
	var stream strings.Builder
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&stream, "commit refs/heads/c%d\nmark :%[1]d\ncommitter test <test@example.com> %d +0000\ndata 0\n", i, 1e9+random.IntN(1e6))
		if i > 1 {
			fmt.Fprintf(&stream, "from :%d\n", max(i-1-random.IntN(6), 1))
			if random.IntN(3) == 0 {
				fmt.Fprintf(&stream, "merge :%d\n", max(i-1-random.IntN(12), 1))
			}
		}
	}
	importer := d.Command("git", "fast-import", "--quiet")
	importer.Stdin = strings.NewReader(stream.String())
	d.OK(importer.Run())
	r, err := gitx.Open(d.Path, d.Path, os.Environ())
	d.OK(err)
	for range 100 {
		arguments, ids := []string{"merge-base", "--all"}, []gitx.ID{}
		for range 2 + random.IntN(2) {
			id, err := r.Resolve(fmt.Sprint("c", 1+random.IntN(commits)))
			d.OK(err)
			arguments, ids = append(arguments, id.String()), append(ids, id)
		}
		base, err := r.MergeBase(ids[0], ids[1:]...)
		if want := d.Git(arguments...); err != nil || !strings.Contains(want, base.String()) {
			t.Fatalf("git %v gives %s, and we give %s, %v", arguments, want, base, err)
		}
	}
}

func TestATagCannotPoseAsTheDefaultBranch(t *testing.T) {
	d := linttest.NewRepository(t)
	published := d.Write("a.md", "one").Commit()
	d.Git("switch", "--quiet", "--create", "work")
	later := d.Write("a.md", "two").Commit()
	d.Git("remote", "add", "origin", d.Join("absent"))
	for _, name := range []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main"} {
		d.Git("update-ref", "refs/tags/"+name, later)
	}
	r, err := gitx.Open(d.Path, d.Path, os.Environ())
	d.OK(err)
	sides, err := r.Unpublished()
	d.OK(err)
	if base := gitx.ID(sides.Branch.Base); base.String() != published {
		t.Errorf("the published tip is %s, not %s", base, published)
	}
}
