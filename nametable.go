package gravlink

import (
	"encoding/binary"
	"hash/maphash"
	"strings"

	"github.com/gravlink/gravlink/internal/csr"
)

// A nameTable gives each name its code. It is a hash table that holds short
// names in its slots, so a look-up misses the cache once, where a map would do so
// twice or more. That is most of the time in reading a list of names.
type nameTable struct {
	slots  []nameSlot // a power of two, at most half in use
	names  []string   // by the complement of their code; empty where that is a number's
	codes  []int32
	loaded int32 // keeps the compiler from dropping the loads of prefetch
}

var nameSeed = maphash.MakeSeed()

func hashName(name string) uint64 { return maphash.String(nameSeed, name) }

// prefetch brings the slots of some hashes into the cache. In a loop of their own, the misses overlap.
func (t *nameTable) prefetch(hashes []uint64) {
	for i := 0; i < len(hashes) && t.slots != nil; i++ {
		t.loaded |= t.slots[hashes[i]&uint64(len(t.slots)-1)].code
	}
}

// A nameSlot has all of a name of up to 11 bytes, and the end of a longer one.
type nameSlot struct {
	last  uint64 // its last 8 bytes
	first uint32 // its length, and the 3 bytes before those
	code  int32  // negative, or 0 in an empty slot
}

// find returns the slot of a name, or the empty one where it belongs.
func (t *nameTable) find(name string, hash uint64) *nameSlot {
	const whole = 11
	last, first, rest := uint64(0), uint32(min(len(name), whole+1)), name
	if n := len(name) - 8; n >= 0 {
		last, rest = binary.LittleEndian.Uint64([]byte(name[n:])), name[max(0, n-3):n]
		for i := range len(rest) {
			first = first<<8 | uint32(rest[i])
		}
	} else {
		for i := range len(rest) {
			last = last<<8 | uint64(rest[i])
		}
	}
	for i := hash; ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if slot.code == 0 {
			slot.last, slot.first = last, first
			return slot
		} else if slot.last == last && slot.first == first && (len(name) <= whole || t.names[^slot.code] == name) {
			return slot
		}
	}
}

// code returns the code of a name. A new name gets fresh, which is below all earlier ones.
func (t *nameTable) code(name string, hash uint64, fresh int32) int32 {
	if 2*len(t.codes) >= len(t.slots) {
		t.slots = csr.Make[nameSlot](max(2*len(t.slots), 16))
		for _, code := range t.codes {
			t.find(t.names[^code], hashName(t.names[^code])).code = code
		}
	}
	slot := t.find(name, hash)
	if slot.code == 0 {
		t.names = append(t.names, make([]string, int(^fresh)-len(t.names))...)
		t.names, t.codes = append(t.names, strings.Clone(name)), append(t.codes, fresh) // name may pin a large buffer
		slot.code = fresh
	}
	return slot.code
}
