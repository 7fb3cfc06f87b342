package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/names"
)

// labelFlags are --labels, and how to read it.
type labelFlags struct {
	path, column string
	layout       graphio.Options
	skipUnknown  bool // of any file of pairs
	set          *pflag.FlagSet
}

func (a *app) addLabelFlags(root *cobra.Command) {
	l, flags := &a.labels, root.PersistentFlags()
	l.layout, l.set = readingOptions("labels-"), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar(&l.path, "labels", "",
		"learn from the pairs in `FILE`, each with a 1 if it is a link or a 0 if not")
	flags.BoolVar(&l.skipUnknown, "skip-unknown", false,
		"leave out, and count, the labels or the PAIRS with a node that is not in the network")
	addLayoutFlags(l.set, &l.layout, "labels-", "the labels")
	l.set.StringSliceVar(&l.layout.Columns, "labels-columns", nil, "--columns for the labels")
	l.set.StringVar(&l.column, "labels-link-if", "", "the `COLUMN` of the labels that has the verdicts")
	flags.AddFlagSet(l.set)
}

func (a *app) checkLabelFlags(cmd *cobra.Command) (err error) {
	if a.labels.path == "" && cmd.Name() != "score" {
		a.noteUnused(cmd, "it says how to read --labels", "skip-unknown")
	}
	a.labels.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && a.labels.path == "" {
			err = misusef("--%s needs --labels", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	return refuseEmpty(cmd, "labels", "labels-link-if")
}

// withLabels returns g with those of --labels, and gives them to a saved model too.
func (a *app) withLabels(g *gravlink.Graph) (*gravlink.Graph, error) {
	list, err := a.readPairs(a.labels.path, &a.labels.layout, true, g.Typed())
	if err != nil {
		return nil, err
	}
	if _, _, err = list.find(g, a.labels.skipUnknown); err != nil {
		return nil, err
	}
	labels, err := list.Labels(g, a.labels.column, true)
	if err != nil {
		return nil, err
	}
	before, changes := g, gravlink.Changes{Labels: labels}
	switch model := a.model.loaded.(type) {
	case *ensemble.Typed:
		a.model.loaded, err = model.Apply(changes)
	case *ensemble.Model:
		a.model.loaded, err = model.Apply(changes)
	default:
		g, err = g.Apply(changes)
	}
	if err != nil {
		return nil, err
	} else if a.model.loaded != nil {
		g = a.model.loaded.Graph()
	}
	var counts [2][2]int // by whether it was a link, and whether it is
	for _, l := range labels {
		u, _ := g.IDOn(gravlink.FirstSide, l.U) // Apply has found them
		v, _ := g.IDOn(gravlink.SecondSide, l.V)
		was := before.HasLink(u, v) && (!g.Typed() || before.HasFact(gravlink.Fact{U: u, Relation: l.Relation, V: v}))
		counts[csr.One(was)][csr.One(l.Confirmed)]++
	}
	column, _ := list.LabelColumn(a.labels.column) // Labels has found it
	a.console.notef("%s: %s in column %s; of the links %d confirmed and %d refuted, of the unlinked pairs %d and %d",
		list.report.File, diag.Count(len(labels), "label"), column, counts[1][1], counts[1][0], counts[0][1],
		counts[0][0])
	a.noteIfMerged(g)
	return g, nil
}

// noteIfMerged warns of labels that look as if only the refuted pairs of a list had been left unlinked.
// Confirmed links alone can also be a review of doubted ones, so the network cannot tell.
func (a *app) noteIfMerged(g *gravlink.Graph) {
	var counts [2][2]int // by whether it was a link, and whether it is
	for _, v := range (*csr.Network)(g).Flat().Verdicts() {
		counts[csr.One(v.Was == csr.Linked)][csr.One(v.Confirmed)]++
	}
	const enoughToMatter = 10
	unlinked, links := counts[0], counts[1]
	if links[0] == 0 && links[1] > unlinked[1] && unlinked[0] >= unlinked[1]+enoughToMatter {
		a.console.notef("if the confirmed links come from a list of missing ones, the probabilities will be too low; " +
			"give the labels with the network as it was before they were added")
	}
}

// carryLabels gives g the labels of a model's own network, unless a pair has since changed against its label.
func (a *app) carryLabels(own, g *gravlink.Graph) (*gravlink.Graph, error) {
	net, labels, earlier := (*csr.Network)(g).Flat(), own.Labels(), (*csr.Network)(own).Flat().Verdicts()
	var facts []gravlink.Label
	var verdicts []csr.Verdict
	for i, l := range labels {
		u, errU := g.IDOn(gravlink.FirstSide, l.U)
		v, errV := g.IDOn(gravlink.SecondSide, l.V)
		if cmp.Or(errU, errV) != nil {
			continue
		} else if g.Typed() {
			if _, unknown := names.FindRelation(g, l.Relation); unknown == nil {
				facts = append(facts, l)
			}
			continue
		}
		p, err := net.Ends(u, v)
		if err != nil {
			continue
		}
		verdict, now := earlier[i], net.StatusOf(p.U, p.V)
		isUnchanged := now == verdict.Was || now == csr.Unknown && verdict.Was == csr.NonLink
		if isUnchanged || (now == csr.Linked) == l.Confirmed {
			verdict.Pair = net.Canonical(p.U, p.V)
			verdicts = append(verdicts, verdict)
		}
	}
	if kept := len(facts) + len(verdicts); kept < len(labels) {
		a.console.notef("kept %d of the model's %s; the other pairs have changed or are not in this network",
			kept, diag.Count(len(labels), "label"))
	} else if kept > 0 {
		a.console.notef("kept the model's %s", diag.Count(kept, "label"))
	}
	return (*gravlink.Graph)(net.WithEarlierVerdicts(verdicts)).Apply(gravlink.Changes{Labels: facts})
}
