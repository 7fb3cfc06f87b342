package explain_test

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestSharesOfAnIndexAddUpToItsScore(t *testing.T) {
	g := graphtest.Karate()
	x := graphtest.Must(explain.New(baselines.RA(g), nil).Explain(t.Context(), 1, 34))
	var through []int64
	var total, shares float64
	for _, r := range x.Reasons {
		if r.Family != explain.Neighbour || r.Text != "through "+g.Name(r.Nodes[2]) {
			t.Errorf("got %+v", r)
		}
		through, total, shares = append(through, r.Nodes[2]), total+r.Effect, shares+r.Values["share"]
	}
	slices.Sort(through)
	if x.Linked || !slices.Equal(through, []int64{9, 14, 20, 32}) ||
		math.Abs(total-x.Score)+math.Abs(shares-1) > 1e-12 {
		t.Errorf("got %+v", x)
	}
}

func inBrackets(id int64) string { return fmt.Sprint("<", id, ">") }

func TestReasonsOfLPCA(t *testing.T) {
	s := gravlink.LPCA(gravlink.DetectCommunities(graphtest.Karate()))
	x := graphtest.Must(explain.New(s, inBrackets).Explain(t.Context(), 3, 10))
	var got []string
	for _, r := range x.Reasons {
		got = append(got, fmt.Sprint(r.Family, " ", r.Nodes, " ", r.Effect, " ", r.Text))
	}
	want := []string{
		"community [3 1] 0 <3> in community 0 (14 nodes around <1>)",
		"community [10 34] 0 <10> in community 1 (20 nodes around <34>)",
		"rule [3 10] 0 Between communities it is (F1 + F2 - 3f - 2S) / (F1 + F2 - f), and at least 0.",
		"force [3 10] 20 the force between them",
		"force [3 10] 0 the forces between them and their shared neighbours",
		"force [3 10] -660 the forces between <3> and its neighbours",
		"force [3 10] -54 the forces between <10> and its neighbours",
	}
	if !x.Linked || !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOtherScorersHaveNoReasons(t *testing.T) {
	s := gravlink.Rescore(baselines.CN(graphtest.Karate()), func(_, _ int64, x float64) (float64, error) {
		return 2 * x, nil
	})
	if x := graphtest.Must(explain.New(s, nil).Explain(t.Context(), 1, 34)); x.Score != 8 || x.Reasons != nil {
		t.Errorf("got %+v", x)
	}
}

func TestBadArguments(t *testing.T) {
	ra := explain.New(baselines.RA(graphtest.Karate()), nil)
	for i, c := range []struct {
		e    *explain.Explainer
		v    int64
		want error
	}{
		{ra, 99, gravlink.ErrUnknownNode},
		{ra, 1, gravlink.ErrSameNode},
		{explain.New(nil, nil), 2, gravlink.ErrArgument},
		{explain.New(gravlink.LPCA(nil), nil), 2, gravlink.ErrArgument},
		{&explain.Explainer{}, 2, gravlink.ErrArgument},
	} {
		if _, err := c.e.Explain(t.Context(), 1, c.v); !errors.Is(err, c.want) {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}

func TestOnlyNamesAreFormatted(t *testing.T) {
	m := graphtest.Must(ensemble.Fit(t.Context(), graphtest.Clustered(100, 4, 1)))
	e, marked := explain.New(m, inBrackets), 0
	for v := int64(2); v < 20; v++ {
		plain := graphtest.Must(m.Explain(1, v)).Reasons
		for i, r := range graphtest.Must(e.Explain(t.Context(), 1, v)).Reasons {
			marked += strings.Count(r.Text, "<")
			unmarked := strings.NewReplacer("<", "", ">", "").Replace(r.Text)
			if unmarked != plain[i].Text || regexp.MustCompile(`[\d.>]<|>[\d%]|> (other )?link`).MatchString(r.Text) {
				t.Errorf("%q became %q", plain[i].Text, r.Text)
			}
		}
	}
	if marked == 0 {
		t.Error("no name was formatted")
	}
}

func TestACopyOfAModelIsExplained(t *testing.T) {
	m := *graphtest.Must(ensemble.Fit(t.Context(), graphtest.Karate()))
	if x := graphtest.Must(explain.New(&m, nil).Explain(t.Context(), 1, 34)); len(x.Reasons) == 0 {
		t.Errorf("got %+v", x)
	}
}
