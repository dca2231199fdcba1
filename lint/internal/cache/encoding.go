package cache

import (
	"bufio"
	"encoding/binary"
	"unsafe"
)

// encoder packs numbers and texts. encoding/gob would copy every text when it reads, and a hook reads many.
type encoder struct{ *bufio.Writer }

func (e *encoder) number(value int64) {
	_, _ = e.Write(binary.AppendVarint(e.AvailableBuffer(), value)) // Flush reports a failure
}

func (e *encoder) text(value string) {
	e.number(int64(len(value)))
	e.WriteString(value)
}

// decoder reads what an encoder wrote. Past the end, it gives zeros and empty texts.
type decoder struct{ rest []byte }

func (d *decoder) number() int64 {
	value, size := binary.Varint(d.rest)
	d.rest = d.rest[max(size, 0):]
	return value
}

// count reads a number of things that each take at least a byte.
func (d *decoder) count() int { return int(min(max(d.number(), 0), int64(len(d.rest)))) }

func (d *decoder) text() string {
	length := d.count()
	field := d.rest[:length]
	d.rest = d.rest[length:]
	return unsafe.String(unsafe.SliceData(field), len(field)) // the data is never written again
}
