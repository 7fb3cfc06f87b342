package ensemble_test

import (
	"errors"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func needsData(t *testing.T) {
	if _, err := datasets.Path(""); errors.Is(err, datasets.ErrUnset) {
		t.Skip(err)
	}
	manyFits(t)
}

// The power grid needs long walks, where the other benchmark networks need short paths.
func TestAheadOfSEAL(t *testing.T) {
	needsData(t)
	for name, least := range map[string]float64{"usair": 0.981, "power": 0.95} { // SEAL has 0.9662 and 0.8761
		const splits = 3
		auc := 0.0
		for _, split := range graphtest.Must(datasets.FixedSplits(name))[:splits] {
			auc += graphtest.Must(split.AUC(ctx, auto)) / splits
		}
		if auc < least {
			t.Errorf("%s: AUC %.4f, want %.3f", name, auc, least)
		}
	}
}

func TestDenseNetwork(t *testing.T) {
	needsData(t)
	split := graphtest.Must(datasets.DenseSplit())
	scores := graphtest.Must(split.Score(ctx, auto))
	if auc := graphtest.Must(eval.AUC(scores.Hidden, scores.Unlinked)); auc < 0.997 || scores.Hits(20) < 0.48 {
		t.Errorf("AUC %.4f, Hits@20 %.3f", auc, scores.Hits(20))
	}
}

func TestSmallNetworkKeepsItsPromise(t *testing.T) {
	needsData(t)
	g := graphtest.Must(datasets.Open(datasets.Paper[0]))
	var promised, found float64
	for _, r := range graphtest.Must(eval.Compare(ctx, g, eval.Missing, []eval.Method{{Name: "auto", Fit: auto}},
		eval.Repeats(40)))[0].Results {
		promised, found = promised+r.ScoreTotal, found+float64(r.Hits)
	}
	if promised > 1.3*found || found > 1.3*promised {
		t.Errorf("the lists promised %.0f links and held %.0f", promised, found)
	}
}

func TestSeedsAgreeOnTheTop(t *testing.T) {
	needsData(t)
	g, either := graphtest.Must(datasets.Open(datasets.Paper[2])), map[gravlink.Pair]bool{}
	for seed := range uint64(2) {
		for _, l := range topMissing(fit(g, ensemble.Seed(seed)), 100) {
			either[gravlink.Pair{U: l.U, V: l.V}] = true
		}
	}
	if shared := 200 - len(either); shared < 80 {
		t.Errorf("two seeds share %d of the top 100", shared)
	}
}

// In Gavin's proteins the weights say less than the structure, and in the worm's synapses far more.
func TestWeightsAreTrustedAsFarAsTheyDeserve(t *testing.T) {
	needsData(t)
	for name, least := range map[string]float64{"gavin.csv.gz": 0.85, "celegans-n2u.csv": 0.76} {
		if auc := graphtest.Must(datasets.Unaided(ctx, "weighted/"+name, "weight")).AUC; auc < least {
			t.Errorf("%s: AUC %.3f, want %.2f", name, auc, least)
		}
	}
}

// Many of Gnutella's real nodes look a little like bad ones.
func TestUnlikelySuspectsDoNotSpoilTheOrderOfLinks(t *testing.T) {
	needsData(t)
	g, methods := graphtest.Must(datasets.Open(datasets.Paper[6])), []eval.Method{{Name: "auto", Fit: auto}}
	all := graphtest.Must(eval.Compare(ctx, g, eval.Spurious, methods,
		eval.Share(0.05), eval.Repeats(3), eval.Negatives(5000), eval.OnlyAUC()))
	if auc := all[0].AUC.Mean; auc < 0.875 {
		t.Errorf("AUC %.3f", auc)
	}
}

// Without the main model's correction, Router has five. Without the discount on many false links, E. coli has a hub.
func TestCleanNetworksHaveNoSuspects(t *testing.T) {
	needsData(t)
	for _, name := range []string{"benchmark/router.mtx", "benchmark/ecoli.mtx"} {
		for _, s := range graphtest.Must(fit(graphtest.Must(datasets.Open(name))).Suspects(ctx, 10)) {
			if s.Score > 0.5 {
				t.Errorf("%s has the suspect %+v", name, s)
			}
		}
	}
}

// In a dense network, a forest that is too large learns from some bad nodes to excuse the others.
func TestBadNodesThatChooseByDegreeAreFound(t *testing.T) {
	needsData(t)
	g := graphtest.Must(datasets.Open("paper/email-Eu-core.csv"))
	summary := graphtest.Must(eval.Compare(ctx, g, eval.Spurious, []eval.Method{{Name: "auto", Fit: auto}},
		eval.Plant(eval.BadNodesByDegree), eval.Share(0.05), eval.Repeats(3)))[0]
	if summary.Precision.Mean < 0.6 {
		t.Errorf("precision %.2f", summary.Precision.Mean)
	}
}
