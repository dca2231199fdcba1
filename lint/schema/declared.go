package schema

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"golang.org/x/text/unicode/norm"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

// Declared is what a team says about its own types: in JSON Schemas, spec documents and SQL tables.
type Declared struct {
	// Digest changes whenever anything that was read does.
	Digest string
	// TracksSpecs is true if the repository keeps the bundle's spec documents itself.
	TracksSpecs bool
	// RequiresSpecs is true if the config demands a spec document for every type.
	RequiresSpecs bool
	// SpecsFolder is where spec documents are looked for, and KeysFile where keys are.
	SpecsFolder, KeysFile string
	// Keys are the tables of the bundle's okf.schema.sql.
	Keys []sql.Table
	// KeyColumns are the fields of each type that those keys compare.
	KeyColumns map[string][]string
	// Unread are the parts of SQL files that could not be understood, by path.
	Unread map[string]*sql.Error
	// Unreadable are the spec documents and SQL files that could not be read at all.
	Unreadable []Unreadable

	schemas map[string]configured
	// byPath are those among the schemas whose key is a pattern.
	byPath []configured
	specs  map[string]*spec // by slug
}

type configured struct {
	path   string
	schema *jsonschema.Schema
	// covers is nil if the schema is chosen only by type.
	covers func(path string) bool
}

// schemasOf returns the JSON Schemas that apply to a document, each once: its type's, then those of its path.
func (d *Declared) schemasOf(recordType, path string) []configured {
	var found []configured
	if c := d.schemas[recordType]; c.schema != nil {
		found = append(found, c)
	}
	for _, c := range d.byPath {
		isSame := func(other configured) bool { return other.path == c.path }
		if c.covers(path) && !slices.ContainsFunc(found, isSame) {
			found = append(found, c)
		}
	}
	return found
}

func (c configured) check(front *document.Value) (breaches []Breach) {
	if err := CheckEffort(c.schema, front); err != nil {
		return []Breach{{Violation: Violation{Value: front}, DeclaredIn: c.path, Unchecked: err}}
	}
	for _, violation := range validateEitherWay(c.schema, front) {
		breaches = append(breaches, Breach{Violation: violation, DeclaredIn: c.path})
	}
	return breaches
}

type loader struct {
	files  *source.Snapshot
	digest hash.Hash
}

func (l loader) read(path string) (string, error) {
	text, err := l.files.ReadPath(path)
	fmt.Fprintf(l.digest, "%s %d %s", path, len(text), text)
	return text, err
}

// Sources says where a bundle's declarations are.
type Sources struct {
	Root string
	// SpecsFolder is the configured folder of spec documents; "" for "specs" beside the bundle.
	SpecsFolder string
	// Managed is true for a bundle that `wisk init` installs spec documents for, which git ignores.
	Managed bool
	// Schemas maps a type or a pattern to the path of its JSON Schema. SchemaPaths holds the test for each pattern.
	Schemas     map[string]string
	SchemaPaths map[string]func(path string) bool
}

// LoadDeclared reads a bundle's declarations. The error is that of a configured schema that cannot be used.
func LoadDeclared(files *source.Snapshot, from Sources) (*Declared, error) {
	l := loader{files, sha256.New()}
	d := &Declared{
		SpecsFolder:   from.SpecsFolder,
		RequiresSpecs: from.SpecsFolder != "",
		KeyColumns:    map[string][]string{},
		KeysFile:      source.Join(from.Root, "okf.schema.sql"),
		Unread:        map[string]*sql.Error{},
		schemas:       map[string]configured{},
		specs:         map[string]*spec{},
	}
	if d.SpecsFolder == "" {
		d.SpecsFolder = source.Join(source.Parent(from.Root), "specs")
	}
	d.loadSpecs(l, from.Managed)
	if files.Is(d.KeysFile, source.File) {
		d.Keys = d.loadSQL(l, d.KeysFile)
	}
	for _, table := range d.Keys {
		for _, key := range table.Keys {
			d.KeyColumns[table.Name] = append(d.KeyColumns[table.Name], key.Columns...)
			d.KeyColumns[key.Table] = append(d.KeyColumns[key.Table], key.Targets...)
		}
	}
	delete(d.KeyColumns, "")
	for name, columns := range d.KeyColumns {
		d.KeyColumns[name] = slices.Compact(slices.Sorted(slices.Values(columns)))
	}
	for _, name := range slices.Sorted(maps.Keys(from.Schemas)) {
		fmt.Fprintln(l.digest, name)
		compiled, err := CompileFile(from.Schemas[name], l.read)
		if err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", name, err)
		}
		d.schemas[name] = configured{from.Schemas[name], compiled, from.SchemaPaths[name]}
		if from.SchemaPaths[name] != nil {
			d.byPath = append(d.byPath, d.schemas[name])
		}
	}
	d.Digest = fmt.Sprintf("%x %t %t %s", l.digest.Sum(nil), d.TracksSpecs, d.RequiresSpecs, d.SpecsFolder)
	return d, nil
}

// CompileFile compiles a JSON Schema, written as JSON or YAML, whose $refs stay inside the repository.
func CompileFile(path string, read func(path string) (string, error)) (compiled *jsonschema.Schema, err error) {
	defer func() {
		// jsonschema panics on some malformed schemas.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s is not a usable JSON Schema: %v", path, cause)
		}
	}()
	// The extra folder shows a path that climbs out: URL resolution would silently stop it at the root.
	const root = "/repository/"
	// Each address that a folder of the repository goes by. An $id adds one, since $refs are relative to it.
	homes := []home{{url.URL{Scheme: "tree", Path: root}, ""}}
	compiled, err = NewCompiler(func(address *url.URL) (string, error) {
		for _, h := range homes {
			rest, isInside := strings.CutPrefix(address.Path, h.address.Path)
			if !isInside || address.Scheme != h.address.Scheme || address.Host != h.address.Host {
				continue
			}
			name := source.Join(h.folder, rest)
			text, err := readAsJSON(name, read)
			if err != nil {
				return "", err
			}
			homes = append(homes, homesOf(name, text)...)
			return adaptPatterns(name, text)
		}
		return "", fmt.Errorf("the $ref to %s leaves the repository", strings.TrimPrefix(address.String(), "tree://"))
	}).Compile((&url.URL{Scheme: "tree", Path: root + path}).String())
	if err != nil {
		withoutPrefixes := strings.NewReplacer("tree://"+root, "", "jsonschema: ", "", "jsonschema ", "")
		return nil, errors.New(withoutPrefixes.Replace(err.Error()))
	}
	return compiled, nil
}

// home is a folder of the repository, and the address that it has for a $ref.
type home struct {
	address url.URL
	folder  string
}

// homesOf returns what a schema's absolute $id says of its folder, and of those above it.
func homesOf(name, schema string) (homes []home) {
	var header struct {
		ID string `json:"$id"`
	}
	_ = json.Unmarshal([]byte(schema), &header) // the compiler says what is wrong with it
	id, err := url.Parse(header.ID)
	if err != nil || !id.IsAbs() {
		return nil
	}
	for path := id.Path; name != "" && strings.Contains(path, "/"); {
		name, path = source.Parent(name), source.Parent(path)
		homes = append(homes, home{url.URL{Scheme: id.Scheme, Host: id.Host, Path: path + "/"}, name})
	}
	return homes
}

func readAsJSON(name string, read func(path string) (string, error)) (string, error) {
	text, err := read(name)
	if text = strings.TrimPrefix(text, source.BOM); err != nil || json.Valid([]byte(text)) {
		return text, err
	}
	value, problem := document.ParseYAML(text)
	if problem != nil {
		at := source.NewLines(text).Position(problem.Span.Start)
		return "", fmt.Errorf("%s:%d: %s", name, at.Line, problem.Message)
	}
	encoded, err := json.Marshal(Typed(value))
	return string(encoded), err
}

// TypeSlug returns the name, without ".md", of a type's spec document.
func TypeSlug(recordType string) string {
	slug := strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		switch {
		case r >= 'a' && r <= 'z' || r >= '0' && r <= '9':
			return r
		case r == '-' || r == '/' || unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, norm.NFKD.String(recordType))
	return strings.Join(strings.Fields(slug), "-")
}

// HasSpec reports whether a type has a spec document.
func (d *Declared) HasSpec(recordType string) bool {
	return len(d.specs) > 0 && d.specs[TypeSlug(recordType)] != nil
}

// Knows reports whether the team has declared a type of its own by exactly that name.
func (d *Declared) Knows(recordType string) bool {
	if d.schemas[recordType].schema != nil {
		return true
	}
	sameSlug := func(name string) bool { return strings.ToLower(name) == TypeSlug(recordType) }
	return d.HasSpec(recordType) && !slices.ContainsFunc(assets.TypeNames(), sameSlug)
}

// Breach is a violation of a declaration, with the file that declares it.
type Breach struct {
	Violation
	DeclaredIn string
	// Unchecked is set, in place of a violation, if the declaration could not be applied.
	Unchecked error
}

// withoutRepeats drops the breaches at the places where another schema is broken already.
func withoutRepeats(breaches, earlier []Breach) []Breach {
	if len(earlier) == 0 {
		return breaches
	}
	isBroken := map[string]bool{}
	for _, breach := range earlier {
		isBroken[breach.Field()] = true
	}
	return slices.DeleteFunc(breaches, func(breach Breach) bool { return isBroken[breach.Field()] })
}

// Check validates frontmatter against its JSON Schemas, and its type's spec document and SQL table. Of a built-in
// type's spec only a table of required fields counts: the rest is Wisk's own, and asks for more than Wisk writes.
func (d *Declared) Check(recordType, path string, builtIn bool, front *document.Value) []Breach {
	var breaches []Breach
	for _, c := range d.schemasOf(recordType, path) {
		breaches = append(breaches, withoutRepeats(c.check(front), breaches)...)
	}
	if !d.HasSpec(recordType) {
		return breaches
	}
	s := d.specs[TypeSlug(recordType)]
	required := map[string]string{}
	var ofSpec []Breach
	for _, table := range s.tables {
		if builtIn {
			break
		}
		for _, column := range table.Columns {
			if column.NotNull {
				required[column.Name] = s.tablePath
			}
			if bad, expected := misfit(column.Type, front.Get(column.Name)); bad != nil {
				violation := Violation{Path: []string{column.Name}, Value: bad, Message: "its column takes " + expected}
				ofSpec = append(ofSpec, Breach{Violation: violation, DeclaredIn: s.tablePath})
			}
		}
	}
	for _, key := range s.required.tabled {
		required[key] = s.path
	}
	for i := 0; !builtIn && i < len(s.required.listed); i++ {
		required[s.required.listed[i]] = s.path
	}
	for _, key := range slices.Sorted(maps.Keys(required)) {
		if front.Get(key).Blank() {
			violation := Violation{Value: front, Missing: key}
			ofSpec = append(ofSpec, Breach{Violation: violation, DeclaredIn: required[key]})
		}
	}
	return append(breaches, withoutRepeats(ofSpec, breaches)...)
}
