package learn

import (
	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/keyed"
)

// recipe is how a committee is trained.
type recipe struct {
	folds
	trend  trendSettings
	forest boost.Settings // with no trees, members are trends alone
}

// recipes returns that of the committee that scores, and of the one that checks.
func (l *Lesson) recipes(seed uint64) (scoring, checking recipe) {
	examples := len(l.Examples)
	scoring = recipe{
		folds:  newPairFolds(seed, 4),
		trend:  trendSettings{bends: 23, steps: min(800, 150+examples/25), batch: 192, rate: 0.02, ridge: 5},
		forest: boost.Settings{Trees: 120, Leaves: 24, Depth: 7, Rate: 0.1, Penalty: 20, MinWeight: 5, FeatureShare: 0.3, RowBudget: 12000, Seed: seed},
	}
	if l.LinkShare < 0.4 { // half of plenty of examples is enough for a member
		scoring.folds = newPairFolds(seed, 2)
		scoring.forest.Trees, scoring.forest.Rate = 100, 0.15
	}
	if examples > 350_000 { // a wider trend then learns all that trees would, and is quicker to ask
		scoring.trend = trendSettings{bends: 47, steps: examples / 70, batch: 256, rate: 0.006, ridge: 5}
		scoring.forest.Trees = 0
	}
	return scoring, recipe{
		folds:  nodeFolds{keyed.New(seed, "node folds")},
		trend:  trendSettings{bends: 7, steps: 120, batch: 128, rate: 0.02, ridge: 5},
		forest: boost.Settings{Trees: 24, Leaves: 16, Depth: 6, Rate: 0.35, Penalty: 15, MinWeight: 3, FeatureShare: 0.3, RowBudget: 3000, Seed: seed},
	}
}
