package datasets

import (
	"context"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
)

// ConfirmedAUC sets the links that another source confirms against the rest. weight is as in graphio.Options.
func ConfirmedAUC(ctx context.Context, name, weight string, fit eval.Fit) (float64, error) {
	path, err := Path(name)
	if err != nil {
		return 0, err
	}
	g, _, err := graphio.ReadFile(path, graphio.Options{Weight: weight})
	if err != nil {
		return 0, err
	}
	model, err := fit(ctx, g)
	if err != nil {
		return 0, err
	}
	rows, err := Rows(name) // source, target, weight, confirmed
	if err != nil {
		return 0, err
	}
	var scores [2][]float64
	for i, label := range []string{"1", "0"} {
		var named []graphio.NamedPair
		for _, row := range rows {
			if row[3] == label {
				named = append(named, graphio.NamedPair{U: row[0], V: row[1]})
			}
		}
		_, pairs, err := graphio.FindPairs(g, named, false)
		if err != nil {
			return 0, err
		}
		if scores[i], err = gravlink.ScorePairs(ctx, model, pairs); err != nil {
			return 0, err
		}
	}
	return eval.AUC(scores[0], scores[1])
}
