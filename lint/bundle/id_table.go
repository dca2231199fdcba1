package bundle

import "math/bits"

// idTable holds the first record with each hash of an id. Every reference of a bundle is looked up in it, on each
// side of a change, and a map would take three times as long.
type idTable []*Record

// newIDTable leaves at least half of the places empty, so that a search soon ends.
func newIDTable(records int) idTable {
	t := make(idTable, 1<<bits.Len(uint(2*records)))
	clear(t) // the system hands fresh memory out twice if it is read before it is written
	return t
}

// place returns where the record with a hash is, or else where it belongs.
func (t idTable) place(hash uint64) **Record {
	mask := uint64(len(t) - 1)
	at := hash & mask
	for t[at] != nil && t[at].idHash != hash {
		at = (at + 1) & mask
	}
	return &t[at]
}

func (t idTable) first(id string) *Record { return *t.place(hashID(id)) }
