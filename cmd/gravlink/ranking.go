package main

import (
	"context"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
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
	lists, rank := listWriter{ranking: r, g: g}, a.rankLinks
	if r.Typed {
		rank = a.rankFacts
	}
	err := rank(ctx, &lists, rows)
	// Notices follow the rows, so that a long table does not push them off the screen.
	if err == nil {
		if err = rows.Flush(); err == nil {
			a.noteCutOffs(lists)
		}
	}
	return err
}

func (a *app) rankLinks(ctx context.Context, lists *listWriter, rows *graphio.Writer) error {
	scorer, err := a.fit(ctx, lists.g)
	if err != nil {
		return err
	} else if lists.streams() {
		return a.streamLists(ctx, scorer, lists, rows)
	}
	top, err := a.topList(ctx, scorer, lists.ranking)
	if err != nil {
		return err
	}
	return lists.writeTop(rows, top)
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

// topList returns the asked links of the whole network.
func (a *app) topList(ctx context.Context, scorer gravlink.Scorer, r ranking) ([]gravlink.Link, error) {
	progress, finish := a.console.progress("ranking")
	defer finish()
	if r.Basket != nil {
		return gravlink.TopMissingForBasket(ctx, scorer, r.Basket, r.asked(), r.options(a.workers, progress)...)
	}
	top := gravlink.TopMissing
	if r.Spurious {
		top = gravlink.TopSpurious
	}
	return top(ctx, scorer, r.asked(), r.options(a.workers, progress)...)
}

// streamLists writes the list of each node.
func (a *app) streamLists(ctx context.Context, scorer gravlink.Scorer, lists *listWriter, rows *graphio.Writer) error {
	var progress func(done, total int)
	if !a.writesToTerminal() { // rows would run into the bar
		var finish func()
		progress, finish = a.console.progress("ranking")
		defer finish()
	}
	options := lists.options(a.workers, progress)
	for list, err := range gravlink.TopMissingPerNode(ctx, scorer, lists.asked(), options...) {
		if err == nil {
			err = lists.write(rows, list.Links)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
