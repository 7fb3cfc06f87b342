package main

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
)

const defaultK = 20

// A ranking is the question that missing or spurious asks. Spark's workers get
// it as JSON.
type ranking struct {
	K          int
	Spurious   bool
	PerNode    bool    // a list for each node, or for each of For
	For, Among []int64 // ascending; nil for all nodes
	Except     []gravlink.Pair
	MinScore   *float64
	Inward     bool // each node's list is of the pairs that end at it
	Basket     []int64
	Next       bool // links are listed too

	Typed       bool // the lists are of facts
	Only        []string
	ExceptFacts []gravlink.Fact

	shard gravlink.Option // a Spark worker's part
}

// makeRankingCommand completes cmd as a command that answers r.
func (a *app) makeRankingCommand(cmd *cobra.Command, r *ranking) *cobra.Command {
	filters := a.addFilterFlags(cmd, r)
	addMinScoreFlag(cmd, &r.MinScore, "end each list where its scores pass `X`, if that comes before -k")
	a.addMethodFlags(cmd)
	a.addFormatFlag(cmd)
	a.addSparkFlags(cmd)
	cmd.Args = arguments(0, 1)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		r.Next = a.method.Next
		if err := r.check(); err != nil {
			return err
		}
		if err := filters.check(cmd, files, r); err != nil {
			return err
		}
		a.noteUnusedShare(cmd, r.Spurious)
		load := func() (*gravlink.Graph, error) {
			g, err := a.loadGraph(files)
			if err != nil {
				return nil, err
			}
			return g, filters.apply(g, r)
		}
		if usesSpark(cmd) {
			return a.rankOnSpark(cmd.Context(), load, r)
		}
		return a.writeOutput(cmd.Context(), func(w io.Writer) error {
			g, err := load()
			if err != nil {
				return err
			}
			return a.writeRows(w, r.columns(), func(rows *graphio.Writer) error {
				return a.printRanking(cmd.Context(), rows, g, *r)
			})
		})
	}
	return cmd
}

func (a *app) printRanking(ctx context.Context, rows *graphio.Writer, g *gravlink.Graph, r ranking) error {
	s, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	lists := listWriter{ranking: r, g: g}
	if r.streams() {
		err = a.streamLists(ctx, s, &lists, rows)
	} else if top, failure := a.topList(ctx, s, r); failure != nil {
		return failure
	} else {
		err = lists.writeTop(rows, top)
	}
	if err != nil {
		return err
	}
	// Notices follow the rows, so that a long table does not push them off the screen.
	if err = rows.Flush(); err == nil {
		a.noteCutOffs(lists)
	}
	return err
}

func (r ranking) check() error {
	if r.K < 0 {
		return misusef("-k is %d, and must not be negative", r.K)
	}
	return nil
}

func (r ranking) columns() []string {
	if r.Next {
		return []string{"source", "target", "linked", "score"}
	} else if r.Typed {
		return []string{"source", "relation", "target", "score"}
	}
	return []string{"source", "target", "score"}
}

// streams reports whether the answer comes a node at a time, and not as one top list.
func (r ranking) streams() bool { return r.PerNode && !r.Spurious }

// asked is one more than K, which reveals a tie across the cut-off.
func (r ranking) asked() int {
	switch {
	case r.PerNode && r.Spurious: // all the nodes' links, to be cut for each node
		return math.MaxInt
	case r.K == 0 || r.K == math.MaxInt:
		return r.K
	}
	return r.K + 1
}

func (r ranking) options(workers int, progress func(done, total int)) []gravlink.Option {
	options := []gravlink.Option{gravlink.Workers(workers), gravlink.Progress(progress), r.shard}
	if r.Inward && r.Spurious { // it is one list, which is dealt out
		r.For, r.Among = r.Among, r.For
	} else if r.Inward {
		options = append(options, gravlink.Inward())
	}
	if r.For != nil {
		options = append(options, gravlink.For(r.For...))
	}
	if r.Among != nil {
		options = append(options, gravlink.Among(r.Among...))
	}
	if r.MinScore != nil {
		options = append(options, gravlink.MinScore(*r.MinScore))
	}
	if r.Except != nil {
		options = append(options, gravlink.Except(r.Except...))
	}
	if r.Only != nil {
		options = append(options, gravlink.Only(r.Only...))
	}
	if r.ExceptFacts != nil {
		options = append(options, gravlink.ExceptFacts(r.ExceptFacts...))
	}
	return options
}

// merge returns the asked rows of two lists, each once.
func (r ranking) merge(some, others []gravlink.Fact) []gravlink.Fact {
	all := slices.Concat(some, others)
	slices.SortFunc(all, func(a, b gravlink.Fact) int {
		if r.Spurious {
			a.Score, b.Score = b.Score, a.Score
		}
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.U, b.U), cmp.Compare(a.Relation, b.Relation),
			cmp.Compare(a.V, b.V))
	})
	all = slices.Compact(all)
	return all[:min(len(all), r.asked())]
}

// asFacts gives links the form of facts without a relation, which every list here has.
func asFacts(links []gravlink.Link) []gravlink.Fact {
	return csr.Map(links, func(l gravlink.Link) gravlink.Fact { return gravlink.Fact{U: l.U, V: l.V, Score: l.Score} })
}

// topList returns the asked rows of the whole network.
func (a *app) topList(ctx context.Context, s scorer, r ranking) ([]gravlink.Fact, error) {
	progress, finish := a.console.progress("ranking")
	defer finish()
	options, topLinks, topFacts := r.options(a.workers, progress), gravlink.TopMissing, gravlink.TopMissingFacts
	if r.Spurious {
		topLinks, topFacts = gravlink.TopSpurious, gravlink.TopSpuriousFacts
	}
	if typed, ok := s.(*ensemble.Typed); ok {
		return topFacts(ctx, typed, r.asked(), options...)
	} else if r.Basket != nil {
		links, err := gravlink.TopMissingForBasket(ctx, s.(gravlink.Scorer), r.Basket, r.asked(), options...)
		return asFacts(links), err
	}
	links, err := topLinks(ctx, s.(gravlink.Scorer), r.asked(), options...)
	return asFacts(links), err
}

// streamLists writes the list of each node.
func (a *app) streamLists(ctx context.Context, s scorer, lists *listWriter, rows *graphio.Writer) error {
	var progress func(done, total int)
	if !a.writesToTerminal() { // rows would run into the bar
		var finish func()
		progress, finish = a.console.progress("ranking")
		defer finish()
	}
	options := lists.options(a.workers, progress)
	if typed, ok := s.(*ensemble.Typed); ok {
		for list, err := range gravlink.TopMissingFactsPerNode(ctx, typed, lists.asked(), options...) {
			if err = cmp.Or(err, lists.write(rows, list)); err != nil {
				return err
			}
		}
		return nil
	}
	for list, err := range gravlink.TopMissingPerNode(ctx, s.(gravlink.Scorer), lists.asked(), options...) {
		if err = cmp.Or(err, lists.write(rows, asFacts(list.Links))); err != nil {
			return err
		}
	}
	return nil
}
