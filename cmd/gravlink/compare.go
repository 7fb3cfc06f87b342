package main

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/methods"
)

func (a *app) compareCommand() *cobra.Command {
	var c comparison
	cmd := &cobra.Command{
		Use:   "compare [FILE]",
		Short: "Test which method works best on this network",
		Long: `Test which method works best on this network.

Some links are hidden, or false ones added, and each method has to find them.
With --time, the end of the log is held back and its new links must be foreseen.
Precision is the share of hits in a method's top list, which has one place for
each of those links. AUC is the chance that one of them is ranked ahead of an
ordinary pair: 0.5 is guessing. Rows come best first by precision.`,
		Example: `  gravlink compare links.csv
  gravlink compare links.csv --task spurious --method lpca,ra,si
  gravlink compare links.csv --plant bad-nodes --share 0.05
  gravlink compare links.csv --per-node -k 10
  gravlink compare links.csv --plot methods.svg
  gravlink compare messages.csv --time sent --horizon 30d
  gravlink compare 2023.csv --test 2024.csv
  gravlink compare train.csv --test labelled.csv --scores other-tool.csv`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := a.checkComparison(cmd, &c, files); err != nil {
				return err
			}
			if c.plotPath == "" {
				return a.printComparison(cmd.Context(), c, files, nil)
			}
			// The plot's file is opened first, so that a bad path fails before the work.
			return graphio.ReplaceFile(c.plotPath, func(w io.Writer) error {
				var image bytes.Buffer
				if err := a.printComparison(cmd.Context(), c, files, &image); err != nil && !isClosedPipe(err) {
					return err
				}
				_, err := image.WriteTo(w)
				return err
			})
		},
	}
	c.addFlags(cmd)
	c.scoreLayout = a.addPairsFlags(cmd)
	a.addMethodSettings(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

// printComparison writes the table, and the plot to image unless that is nil.
func (a *app) printComparison(ctx context.Context, c comparison, files []string, image io.Writer) error {
	return a.writeOutput(ctx, func(w io.Writer) error {
		g, err := a.loadGraph(files)
		if err != nil {
			return err
		}
		if g.Typed() {
			return a.compareFacts(ctx, w, c, g)
		} else if c.unlinked || c.knownPaths != nil || slices.Contains(c.names, frequencyMethod) {
			return misusef("--known, --unlinked and the method frequency need links with types")
		}
		if g.TwoSided() && !c.perNodeGiven && c.task != eval.Spurious {
			c.perNode = true // a recommender is read a list at a time
		}
		byShare, err := a.compare(ctx, &c, g)
		if err != nil {
			return err
		}
		if image != nil {
			if err := c.figure(byShare).Write(image, c.plotFormat); err != nil {
				return err
			}
		}
		a.noteTiedMethods(byShare)
		if a.outputFormat() == graphio.Table {
			a.console.notef("%s", c.describe(len(byShare[0][0].Results)))
		}
		return c.writeTable(a, w, byShare)
	})
}

// compare returns the summaries of every method, for each share or for the one test without.
func (a *app) compare(ctx context.Context, c *comparison, g *gravlink.Graph) ([][]eval.Summary, error) {
	tests, err := a.comparisonTests(c, g)
	if err != nil {
		return nil, err
	}
	list, err := methods.ForEval(a.methodConfig(nil), a.suitableMethods(c.methods, g)...)
	if err != nil {
		return nil, misuse(err)
	}
	others, err := a.loadScores(*c, g, tests[0])
	if err != nil {
		return nil, err
	}
	list = append(list, others...)
	report, finish := a.console.progress("comparing " + diag.Count(len(list), "method"))
	defer finish()
	byShare := make([][]eval.Summary, len(tests))
	for i, options := range tests {
		if report != nil {
			options = append(options, eval.Progress(func(done, total int) { report(i*total+done, len(tests)*total) }))
		}
		if byShare[i], err = eval.Compare(ctx, g, c.task, list, options...); err != nil {
			return nil, withRemedy(err)
		}
	}
	return byShare, nil
}

// comparisonTests returns the options of each test. It tries one split of each,
// so that the last share cannot fail after the work on the others.
func (a *app) comparisonTests(c *comparison, g *gravlink.Graph) ([][]eval.Option, error) {
	var positives []eval.Option
	if c.testPath != "" {
		test, err := a.loadTest(c, g)
		if err != nil {
			return nil, err
		}
		positives = append(positives, test)
	}
	if a.method.Horizon.Span != 0 {
		if err := a.checkHorizon(g); err != nil {
			return nil, err
		}
		positives = append(positives, eval.Horizon(a.method.Horizon.Span))
	}
	for _, share := range c.shares {
		positives = append(positives, eval.Share(share))
	}
	tests := make([][]eval.Option, len(positives))
	for i, option := range positives {
		tests[i] = append(c.options(g), option, eval.Seed(a.method.Seed), eval.Workers(a.workers))
		if _, err := eval.NewSplit(g, c.task, tests[i]...); err != nil {
			return nil, err
		}
	}
	return tests, nil
}

// suitableMethods returns those of the asked methods that apply to g. With none
// asked for, it returns all that are also quick enough.
func (a *app) suitableMethods(asked []methods.Method, g *gravlink.Graph) []methods.Method {
	candidates := asked
	if asked == nil {
		candidates = methods.All()
	}
	var chosen, unfit, slow []methods.Method
	for _, m := range candidates {
		if m.Applies(g) {
			chosen = append(chosen, m)
		} else {
			unfit = append(unfit, m)
		}
	}
	if chosen == nil {
		return asked // the first will say why not
	} else if asked == nil {
		chosen, slow = methods.Affordable(g)
	}
	leaveOut := func(format string, list []methods.Method) {
		var names []string
		for _, m := range list {
			names = append(names, m.Name)
		}
		if names != nil {
			a.console.notef(format, strings.Join(names, ", "))
		}
	}
	leaveOut("left out as not applying to this kind of network: %s", unfit)
	leaveOut("left out as too slow for a network of this size: %s; --method all includes them", slow)
	return chosen
}

// noteTiedMethods names the methods whose lists were largely chosen by a tie.
// Nearly every method has a small one, which hardly moves its precision.
func (a *app) noteTiedMethods(byShare [][]eval.Summary) {
	var names []string
	for i, method := range byShare[0] {
		var tied, listed int
		for _, summaries := range byShare {
			for _, r := range summaries[i].Results {
				tied, listed = tied+r.Tied, listed+r.Listed
			}
		}
		if 5*tied > listed {
			names = append(names, method.Method)
		}
	}
	if len(names) > 0 {
		a.console.notef("over a fifth of the top list tied at the cut-off and went by the order of the nodes, "+
			"which sways the precision of %s", strings.Join(names, ", "))
	}
}
