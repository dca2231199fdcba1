package cache

import (
	"maps"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Footprint is what checking one state of a bundle read outside its folder. With it, a later check can look up
// whether a change elsewhere matters to the bundle, without loading that.
type Footprint struct {
	// Key identifies the state: the hash of the bundle's folder, and the settings that it was read with.
	Key    string
	IsWisk bool
	Reads  []source.Read
}

const footprintsName = "footprints"

// LoadFootprints returns the last footprint of each bundle, by root.
func (c Cache) LoadFootprints() map[string]Footprint {
	d := c.read(footprintsName, "")
	footprints := map[string]Footprint{}
	for range d.count() {
		root := d.text()
		footprint := Footprint{Key: d.text(), IsWisk: d.number() == 1, Reads: make([]source.Read, d.count())}
		for i := range footprint.Reads {
			footprint.Reads[i] = source.Read{Ask: byte(d.number()), Path: d.text(), Answer: d.text(), Hash: d.text()}
		}
		footprints[root] = footprint
	}
	return footprints
}

// SaveFootprints replaces the footprints of all bundles.
func (c Cache) SaveFootprints(footprints map[string]Footprint) {
	c.write(footprintsName, "", func(e *encoder) {
		e.number(int64(len(footprints)))
		for _, root := range slices.Sorted(maps.Keys(footprints)) {
			e.text(root)
			e.footprint(footprints[root])
		}
	})
}

func (e *encoder) footprint(footprint Footprint) {
	e.text(footprint.Key)
	if footprint.IsWisk {
		e.number(1)
	} else {
		e.number(0)
	}
	e.number(int64(len(footprint.Reads)))
	for _, read := range footprint.Reads {
		e.number(int64(read.Ask))
		e.text(read.Path)
		e.text(read.Answer)
		e.text(read.Hash)
	}
}
