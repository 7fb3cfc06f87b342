package methods

import (
	"context"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
)

var table = []Method{
	{Name: "auto", Description: "a model that the network trains for itself; gives probabilities",
		fit: fitAuto, work: twoHops},
	{Name: "lpca", Description: "attractive force within and between communities", fit: fitLPCA, work: twoHops},
	plain("cn", "common neighbours", baselines.CN, twoHops),
	plain("aa", "Adamic–Adar: common neighbours, each weighted by 1/ln(degree)", baselines.AA, twoHops),
	plain("ra", "resource allocation: common neighbours, each weighted by 1/degree", baselines.RA, twoHops),
	plain("cra", "resource allocation, weighted by the links among the common neighbours", baselines.CRA, twoHops),
	withReal("rwr", "random walk with restart", baselines.RWR, "restart", baselines.DefaultRestart, restartWalks),
	series("kdlp", "short walks, weighted by H-index (a reconstruction)", baselines.KDLP, baselines.DefaultKDLPBeta),
	withReal("si", "significant influence (a reconstruction)",
		baselines.SI, "alpha", baselines.DefaultAlpha, threeHops),
	plain("jaccard", "common neighbours as a share of all neighbours", baselines.Jaccard, twoHops),
	plain("salton", "common neighbours over the geometric mean of the degrees", baselines.Salton, twoHops),
	plain("sorensen", "common neighbours over the mean of the degrees", baselines.Sorensen, twoHops),
	plain("hpi", "hub promoted: common neighbours over the smaller degree", baselines.HPI, twoHops),
	plain("lhn", "Leicht–Holme–Newman: common neighbours over the product of the degrees", baselines.LHN, twoHops),
	plain("pa", "preferential attachment: the product of the degrees", baselines.PA, degreesOnly),
	withReal("lp", "local path: two-hop paths, with three-hop paths at a small weight",
		baselines.LP, "epsilon", baselines.DefaultEpsilon, threeHops),
	series("katz", "short walks, damped by their length", baselines.Katz, baselines.DefaultKatzBeta),
	walk("lrw", "local random walk of a few steps", baselines.LRW),
	walk("srw", "superposed random walk: lrw summed over its steps", baselines.SRW),
	plain("l3", "three-hop paths, weighted by degree; suits networks with few triangles", baselines.L3, threeHops),
	plain("cosine", "item cosine: how like the node is to those already chosen, by who chose them",
		baselines.Cosine, threeHops),
	withReal("rp3", "RP3β: a three-step walk through those who chose alike, held against popularity",
		baselines.RP3, "beta", baselines.DefaultRP3Beta, threeHops),
	index("recent", "recent activity: the product of both ends' decayed events; needs times", degreesOnly, nil,
		func(g graph.Graph, _ []float64) (*baselines.Index, error) { return baselines.Recent(g) }),
}

// ForNext returns the methods that [eval.Next] tests: "auto", which there forecasts every event, and three rules.
func ForNext() []Method {
	rule := func(name, description string, build func(graph.Graph) (*baselines.Repeats, error)) Method {
		return Method{Name: name, Description: description, work: degreesOnly,
			fit: func(_ context.Context, g *gravlink.Graph, _ Config, _ []float64) (gravlink.Scorer, error) {
				return orNil(build(g))
			}}
	}
	return []Method{
		{Name: "auto", Description: "a model of every next event; gives probabilities", work: twoHops,
			fit: func(ctx context.Context, g *gravlink.Graph, c Config, _ []float64) (gravlink.Scorer, error) {
				return orNil(ensemble.FitNext(ctx, g, c.Options()...))
			}},
		rule("frequent", "the pairs with the most events", baselines.Frequent),
		rule("latest", "the pairs with the latest events", baselines.Latest),
		rule("decayed", "a pair's events, which halve with every sixteenth of the log",
			func(g graph.Graph) (*baselines.Repeats, error) {
				return baselines.Decayed(g, baselines.DefaultHalfLife)
			}),
	}
}

// orNil keeps a nil pointer from becoming a Scorer.
func orNil(s gravlink.Scorer, err error) (gravlink.Scorer, error) {
	if err != nil {
		return nil, err
	}
	return s, nil
}

func fitAuto(ctx context.Context, g *gravlink.Graph, c Config, _ []float64) (gravlink.Scorer, error) {
	return orNil(ensemble.Fit(ctx, g, c.Options()...))
}

func fitLPCA(_ context.Context, g *gravlink.Graph, _ Config, _ []float64) (gravlink.Scorer, error) {
	return gravlink.LPCA(gravlink.DetectCommunities(g)), nil
}

type builder func(g graph.Graph, values []float64) (*baselines.Index, error)

func index(name, description string, work func(size) float64, params []Param, build builder) Method {
	fit := func(_ context.Context, g *gravlink.Graph, _ Config, values []float64) (gravlink.Scorer, error) {
		return orNil(build(g, values))
	}
	return Method{Name: name, Description: description, params: params, fit: fit, work: work, index: true}
}

func plain(name, description string, build func(graph.Graph) *baselines.Index, work func(size) float64) Method {
	return index(name, description, work, nil, func(g graph.Graph, _ []float64) (*baselines.Index, error) {
		return build(g), nil
	})
}

func withReal(name, description string, build func(graph.Graph, float64) (*baselines.Index, error), param string,
	usual float64, work func(size) float64) Method {
	params := []Param{{Name: param, Default: usual}}
	return index(name, description, work, params, func(g graph.Graph, values []float64) (*baselines.Index, error) {
		return build(g, values[0])
	})
}

func walk(name, description string, build func(graph.Graph, int) (*baselines.Index, error)) Method {
	params := []Param{{Name: "steps", Default: baselines.DefaultSteps, Whole: true}}
	return index(name, description, threeHops, params, func(g graph.Graph, values []float64) (*baselines.Index, error) {
		return build(g, int(values[0]))
	})
}

func series(name, description string, build func(graph.Graph, float64, int) (*baselines.Index, error),
	beta float64) Method {
	params := []Param{{Name: "beta", Default: beta}, {Name: "length", Default: baselines.DefaultLength, Whole: true}}
	return index(name, description, fiveHops, params, func(g graph.Graph, values []float64) (*baselines.Index, error) {
		return build(g, values[0], int(values[1]))
	})
}
