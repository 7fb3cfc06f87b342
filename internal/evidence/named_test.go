package evidence

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

// An old model knows only some of today's columns, and in another order.
func TestNamedColumnsAreServedExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawNetwork(t), drawSettings(t)
		all, list := newSource(net, settings), possiblePairs(net)
		list = list[:min(len(list), 40)]
		columns := rapid.Permutation(all.Columns()).Draw(t, "order")[:rapid.IntRange(1, all.Width()).Draw(t, "width")]
		some := graphtest.Must(NewNamed(par.Job{}, net, settings, columns))
		whole, rows := describe(all, list...), describe(some, list...)
		_, allFamilies := all.Families()
		_, families := some.Families()
		if rows.Width != len(columns) || !slices.Equal(some.Columns(), columns) {
			t.Fatalf("%d columns, %q", rows.Width, some.Columns())
		}
		for i, p := range list {
			want, got := all.Words(p, whole.Row(i)), some.Words(p, rows.Row(i))
			for column, name := range columns {
				place := slices.Index(all.Columns(), name)
				if f := allFamilies[place]; rows.Row(i)[column] != whole.Row(i)[place] || families[column] != f || got[f] != want[f] {
					t.Fatalf("%s of %v is %v, %q; want %v, %q", name, p, rows.Row(i)[column], got[f], whole.Row(i)[place], want[f])
				}
			}
			if some.Width() == all.Width() && some.Clues(rows.Row(i)) != all.Clues(whole.Row(i)) {
				t.Fatalf("the clues of %v did not follow their columns", p)
			}
			some.Clues(rows.Row(i)) // those that it lacks must not panic
		}
	})
}

func TestRenamedAndUnknownColumns(t *testing.T) {
	net := (*csr.Network)(graphtest.Karate())
	s := newSource(net, unlimited)
	s.placed[0].formerly = map[string]string{"size/first": "degrees/first degree"}
	if err := s.serve([]string{"size/first"}); err != nil {
		t.Fatal(err)
	}
	if row := describe(s, csr.Pair{U: 0, V: 33}).Row(0); !slices.Equal(row, []float32{17}) || s.Clues(row).Degrees[0] != 17 {
		t.Errorf("the larger degree under its old name: %v, with clues %v", row, s.Clues(row))
	}
	if _, err := NewNamed(par.Job{}, net, unlimited, []string{"size/first"}); !errors.Is(err, ErrNoColumn) {
		t.Errorf("an unknown column: %v", err)
	}
}
