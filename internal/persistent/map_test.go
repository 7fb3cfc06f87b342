package persistent

import (
	"maps"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryVersionEqualsACopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions, copies := []Map[int]{{}}, []map[uint64]int{{}}
		for i, key := range rapid.SliceOfN(rapid.Uint64Range(0, 40), 0, 100).Draw(t, "keys") {
			from := i - rapid.IntRange(0, min(i, 3)).Draw(t, "back")
			versions, copies = append(versions, versions[from].With(key, i)), append(copies, maps.Clone(copies[from]))
			copies[i+1][key] = i
		}
		for i, m := range versions {
			for key := range uint64(41) {
				want, has := copies[i][key]
				if got, ok := m.Get(key); got != want || ok != has {
					t.Fatalf("version %d has %d, %v under %d", i, got, ok, key)
				}
			}
		}
	})
}
