package main

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/chart"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/methods"
)

// A comparison is the flags of compare. A count of 0 was not given.
type comparison struct {
	task                             eval.Task
	noise                            eval.Noise
	names                            []string
	shares                           []float64 // ascending once checked; empty with a test file or a horizon
	repeats, negatives, top, sampled int
	connected, degreeMatched, noTime bool
	perNode, reversed, unlinked      bool
	testPath, plotPath               string
	testLabels, scoreColumn          string
	scorePaths, knownPaths           []string
	scoreLayout                      *graphio.Options

	methods      []methods.Method // nil for all that the network can afford
	plotFormat   chart.Format
	perNodeGiven bool
	labelled     bool // the test is of 1 against 0
}

func (c *comparison) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&c.task), "task", "",
		"test the finding of `missing|spurious|future|next` links (default missing, or future with --time)")
	flags.StringVar((*string)(&c.noise), "plant", "",
		fmt.Sprint("test on false links of this `KIND`: ", eval.Noises(),
			" (default uniform), or of facts wrong-end or wrong-type"))
	flags.StringSliceVar(&c.names, "method", nil,
		"`NAMES` to compare, or all (default all that are quick enough): "+methodList())
	flags.Func("share", "`SHARES` of links to hide or add, or of a log to hold back (default 0.1, 0.2 of a log, "+
		"or 0.1,0.2,0.3 with --plot)", c.addShares)
	flags.Func("repeats", "average over `N` splits (default 10 to 2, by the network's size, or 3 cut-offs of a log)",
		countSetter(&c.repeats, math.MaxInt))
	flags.Func("negatives", "sample `N` negatives (default 20000, or one for each positive if more)",
		countSetter(&c.negatives, math.MaxInt))
	flags.BoolVar(&c.degreeMatched, "degree-matched", false,
		"draw unlinked pairs by degree, so that liking hubs earns nothing")
	flags.BoolVar(&c.reversed, "reversed", false,
		"with --directed, take the AUC of each hidden link against its reverse")
	flags.BoolVar(&c.perNode, "per-node", false,
		"rank methods by recall and NDCG of each node's own top -k, 20 unless given (default with two sides)")
	flags.BoolVar(&c.connected, "connected", false, "hide no link whose loss would cut the network apart")
	flags.StringVar(&c.testPath, "test", "",
		"take the missing or the false links from `FILE`, such as a later snapshot, or labelled pairs")
	flags.StringVar(&c.testLabels, "test-labels", "", "the `COLUMN` of --test that has 1 and 0, or none")
	flags.StringArrayVar(&c.scorePaths, "scores", nil,
		"with --test, also test another tool's scores in `FILE`; repeatable")
	flags.StringVar(&c.scoreColumn, "scores-column", "", "the `COLUMN` of --scores that has them")
	flags.StringArrayVar(&c.knownPaths, "known", nil,
		"with types, the facts in `FILE` count neither as right nor as wrong; repeatable")
	flags.BoolVar(&c.unlinked, "unlinked", false,
		"with types, leave out the answers that are linked already by another relation")
	flags.FuncP("top", "k", "take precision and recall over the top `N` (default the number of positives)",
		countSetter(&c.top, math.MaxInt))
	flags.Func("comparisons", "estimate AUC from `N` random comparisons (default exact)",
		countSetter(&c.sampled, math.MaxInt))
	flags.StringVar(&c.plotPath, "plot", "", "draw precision and AUC against share to `FILE`.svg or FILE.png")
	flags.BoolVar(&c.noTime, "no-time", false, "omit the seconds, the only column that differs between runs")
}

func (c *comparison) addShares(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		var share float64
		if err := shareSetter(&share)(strings.TrimSpace(text)); err != nil {
			return err
		}
		c.shares = append(c.shares, share)
	}
	return nil
}

// checkComparison finds every misuse that shows without the network, and fills in defaults.
func (a *app) checkComparison(cmd *cobra.Command, c *comparison, files []string) error {
	err := cmp.Or(refuseEmpty(cmd, "method", "test", "plot", "plant", "task", "scores"),
		refuseSharedStdin(files, append([]string{c.testPath, a.labels.path}, c.scorePaths...)...))
	if err != nil {
		return err
	}
	ownTest, timed, hasHorizon := c.testPath != "", a.input.Time != "", a.method.Horizon.Span != 0
	switch {
	case c.task != "":
	case c.noise != "":
		c.task = eval.Spurious
	case timed && !ownTest:
		c.task = eval.Future
	default:
		c.task = eval.Missing
	}
	c.perNodeGiven = cmd.Flags().Changed("per-node")
	switch {
	case c.task != eval.Missing && c.task != eval.Spurious && !c.looksAhead():
		return misusef("--task is %q, and must be missing or spurious, or future or next with --time", c.task)
	case c.looksAhead() && (!timed || ownTest):
		return misusef("--task %s needs --time, and cannot be combined with --test", c.task)
	case hasHorizon && (!c.looksAhead() || len(c.shares) > 0 || c.plotPath != ""):
		return misusef("--horizon applies only to a test on the future, with --time and without --share or --plot")
	case c.degreeMatched && (c.reversed || c.noise != ""):
		return misusef("--degree-matched cannot be combined with --reversed or --plant")
	case c.reversed && !a.input.Directed:
		return misusef("--reversed needs --directed")
	case c.noise != "" && !slices.Contains(append(eval.Noises(), eval.WrongEnd, eval.WrongType), c.noise):
		return misusef("--plant is %q, and must be one of %v", c.noise, eval.Noises())
	case c.noise != "" && c.task != eval.Spurious:
		return misusef("--plant applies only to --task spurious")
	case ownTest && (len(c.shares) > 0 || c.connected || c.plotPath != "" || c.noise != ""):
		return misusef("--test cannot be combined with --share, --connected, --plant or --plot")
	case !ownTest && (c.scorePaths != nil || c.testLabels != ""):
		return misusef("--scores and --test-labels need --test: another tool cannot know a split that is made here")
	case c.scorePaths == nil && c.scoreColumn != "":
		return misusef("--scores-column needs --scores")
	case c.task != eval.Missing && c.connected:
		return misusef("--connected applies only to --task missing")
	case c.task == eval.Spurious && (c.perNode || c.reversed):
		return misusef("--per-node and --reversed do not apply to --task spurious")
	case c.task == eval.Spurious && ownTest && c.degreeMatched:
		return misusef("--degree-matched does not apply when --test gives the false links")
	case len(c.shares) == 0 && c.plotPath != "":
		c.shares = []float64{0.1, 0.2, 0.3}
	case len(c.shares) > 0 || ownTest || hasHorizon:
	case c.looksAhead():
		c.shares = []float64{eval.DefaultFutureShare}
	default:
		c.shares = []float64{eval.DefaultShare}
	}
	slices.Sort(c.shares)
	c.shares = slices.Compact(c.shares)
	if err := c.checkPlot(append([]string{a.outputPath}, files...)); err != nil {
		return err
	}
	a.noteUnusedShare(cmd, c.task == eval.Spurious)
	if c.looksAhead() {
		a.noteUnused(cmd, forecastsNeedNoShare, "missing-share")
	}
	return a.chooseMethods(c)
}

func (c *comparison) looksAhead() bool { return c.task == eval.Future || c.task == eval.Next }

func (c *comparison) checkPlot(otherPaths []string) (err error) {
	if c.plotPath == "" {
		return nil
	}
	if len(c.shares) < 2 {
		return misusef("--plot needs at least two shares, such as --share 0.1,0.2,0.3")
	}
	plot, _ := filepath.Abs(c.plotPath)
	for _, path := range otherPaths {
		if other, err := filepath.Abs(path); err == nil && other == plot {
			return misusef("--plot %s is also the input or the output; choose another name", c.plotPath)
		}
	}
	c.plotFormat, err = chart.FormatOf(c.plotPath)
	return misuse(err)
}

func (a *app) chooseMethods(c *comparison) error {
	names := c.names
	if c.task == eval.Next {
		names = csr.Map(names, strings.ToLower)
		c.methods = slices.DeleteFunc(methods.ForNext(), func(m methods.Method) bool {
			return len(names) > 0 && !slices.Contains(names, "all") && !slices.Contains(names, m.Name)
		})
		if len(c.methods) < len(slices.Compact(slices.Sorted(slices.Values(names)))) {
			return misusef("the methods of --task next are auto, frequent, latest and decayed")
		}
		return misuse(a.methodConfig(nil).Check(c.methods...))
	} else if len(names) == 0 || slices.Contains(names, frequencyMethod) { // which waits for the network
		return misuse(a.methodConfig(nil).Check(methods.All()...))
	}
	if len(names) == 1 && strings.EqualFold(names[0], "all") {
		if names = methods.Names(); a.input.Time != "" {
			names = append(names, recentMethod)
		}
	}
	chosen := make(map[string]bool)
	for _, name := range names {
		method, err := lookupMethod(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if !chosen[method.Name] {
			chosen[method.Name], c.methods = true, append(c.methods, method)
		}
	}
	if !chosen["auto"] && (a.method.MissingShare != 0 || a.method.FalseShare != 0) {
		return misusef("--missing-share and --false-share apply only if --method includes auto")
	}
	a.noteUnusedLayers(c.methods...)
	return misuse(a.methodConfig(nil).Check(c.methods...))
}

// options returns what the flags say about every test on g.
func (c comparison) options(g *gravlink.Graph) []eval.Option {
	var options []eval.Option
	addIf := func(given bool, option eval.Option) {
		if given {
			options = append(options, option)
		}
	}
	repeats := cmp.Or(c.repeats, c.defaultRepeats(g))
	addIf(repeats > 0, eval.Repeats(repeats))
	addIf(c.negatives > 0, eval.Negatives(c.negatives))
	addIf(c.top > 0 && !c.perNode, eval.ListLength(c.top))
	addIf(c.perNode, eval.PerNode(c.nodeListLength()))
	addIf(c.noise != "", eval.Plant(c.noise))
	addIf(c.reversed, eval.Reversed())
	addIf(c.sampled > 0, eval.Comparisons(c.sampled))
	addIf(c.connected, eval.Connected())
	addIf(c.degreeMatched, eval.DegreeMatched())
	return options
}

func (c comparison) nodeListLength() int { return cmp.Or(c.top, defaultK) }

// defaultRepeats is high where splits are noisy, which is also where they are cheap.
// It is 0 where package eval knows best.
func (c comparison) defaultRepeats(g *gravlink.Graph) int {
	switch {
	case c.testPath != "" || c.looksAhead():
		return 0
	case g.NumLinks() <= 1000:
		return 10
	case g.NumLinks() <= 10_000:
		return eval.DefaultRepeats
	case g.NumLinks() <= 100_000:
		return 3
	}
	return 2
}
