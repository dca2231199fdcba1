// Package assets embeds what is known about Wisk, and the schemas of wisk-lint's own files.
// A new Wisk release is a change to the data here.
package assets

import (
	"embed"
	"encoding/json"
	"fmt"
	"sync"
)

//go:embed *.json types/*.json
var files embed.FS

// File returns an embedded file. Its name is the program's own, so a wrong one panics.
func File(name string) []byte {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return data
}

// The libraries' initialisers keep one core busy for milliseconds. Another decodes meanwhile what each check needs.
func init() {
	go func() {
		Types()
		Catalogue()
	}()
}

func decode[T any](name string) *T {
	value := new(T)
	if err := json.Unmarshal(File(name), value); err != nil {
		panic(fmt.Errorf("%s: %w", name, err))
	}
	return value
}

// ManagedRecord is a record that `wisk init` installs and git ignores.
type ManagedRecord struct {
	Releases []string            `json:"releases"`
	Type     string              `json:"type"`
	ID       string              `json:"id"`
	Path     string              `json:"path"`
	Fields   map[string][]string `json:"fields"`
}

// ManagedCatalogue lists the managed records of every known release, oldest first.
type ManagedCatalogue struct {
	Records []ManagedRecord `json:"records"`
	// Retargeted maps a field, and then a value of it, to what `wisk migrate` makes of that value.
	Retargeted map[string]map[string]string `json:"retargeted_by_migration"`
}

// Catalogue returns the managed catalogue.
var Catalogue = sync.OnceValue(func() *ManagedCatalogue { return decode[ManagedCatalogue]("catalogue.json") })
