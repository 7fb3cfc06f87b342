package gravlink

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNameTableAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table nameTable
		want := map[string]int32{}
		names := rapid.StringMatching(`[ab\x00]{0,3}(01234567|0123456789)?[a\x00]{0,2}`)
		for i, name := range rapid.SliceOf(names).Draw(t, "names") {
			if _, known := want[name]; !known {
				want[name] = ^int32(i)
			}
			if got := table.code(name, hashName(name), ^int32(i)); got != want[name] {
				t.Fatalf("%q has code %d, want %d", name, got, want[name])
			}
		}
	})
}
