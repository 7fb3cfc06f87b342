package names_test

import (
	"errors"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/names"
)

func TestFindTakesEitherSpellingOfAnAccent(t *testing.T) {
	var b gravlink.Builder
	b.AddNamedLink("Zo\u00eb", "Rene\u0301")
	g := graphtest.Must(b.Graph())
	for typed, want := range map[string]string{"Zoe\u0308": "Zo\u00eb", "Ren\u00e9": "Rene\u0301",
		"Zo\u00eb": "Zo\u00eb"} {
		if id, err := names.Find(g, typed); err != nil || g.Name(id) != want {
			t.Errorf("%+q gives %+q, %v", typed, g.Name(id), err)
		}
	}
}

func TestAnUnknownNameComesWithTheNearest(t *testing.T) {
	_, err := names.Find(graphtest.LesMiserables(), "valjaen")
	var unknown *names.UnknownError
	if !errors.Is(err, gravlink.ErrUnknownNode) || !errors.As(err, &unknown) ||
		err.Error() != `unknown node "valjaen"; nearest: "Valjean"` {
		t.Errorf("got %v", err)
	}
	if _, err := names.Find(nil, "a"); err == nil || err.Error() != `unknown node "a"` {
		t.Errorf("a nil graph gives %v", err)
	}
}
