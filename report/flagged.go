package report

// A test knows only the faults that it plants. The network's own would head its list and
// count as misses, so what the model already flags is kept out of the verdict.

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// A cleaned network lacks the nodes that the model suspects, and is what faults are planted in.
type cleaned struct {
	g     *gravlink.Graph
	model model // the last that judged it
}

// clean removes the suspects. A model expects only so many false links, so bad nodes hide
// the other faults from it: after any likely one, a second fit has its say too.
func (s *analysis) clean(ctx context.Context, job par.Job) (*cleaned, error) {
	c := &cleaned{s.g, s.model}
	for isFirst := true; ; isFirst = false {
		suspects, err := suspectsWithoutLabels(ctx, job.Quiet(), c.model)
		if err != nil {
			return nil, err
		}
		nodes := make([]gravlink.NamedNode, len(suspects))
		for i, suspect := range suspects {
			nodes[i] = gravlink.NamedNode{Name: c.g.Name(suspect.Node), Side: c.g.Side(suspect.Node)}
		}
		if c.g, err = c.g.Apply(gravlink.Changes{RemoveNodes: nodes}); err != nil {
			return nil, err
		}
		if !isFirst || len(suspects) == 0 || suspects[0].Score <= 0.5 {
			return c, nil
		}
		config := s.Config
		config.Progress = job.Progress
		fitted, err := s.method.Fit(ctx, c.g, config)
		if err != nil {
			return nil, err
		}
		c.model = fitted.(model)
	}
}

// suspectsWithoutLabels includes those that labels have cleared, since a tested model would flag them again.
func suspectsWithoutLabels(ctx context.Context, job par.Job, m model) (_ []ensemble.Suspect, err error) {
	if labelled, ok := m.(*ensemble.Model); ok && len(m.Graph().Labels()) > 0 {
		if m, err = labelled.On(withoutVerdicts(m.Graph())); err != nil {
			return nil, err
		}
	}
	return namedSuspects(ctx, job, m, m.Graph().NumNodes())
}

// testNetwork returns the network that a test damages, and those of its links that are more likely
// false than not. They stay in it, or nothing could show that a model flags blindly: see [holdout.omitsFlagged].
func (s *analysis) testNetwork(ctx context.Context, job par.Job, q question) (
	_ *gravlink.Graph, _ subjectSet, err error) {
	if q.looksAhead() { // a split of a log leaves the labels out
		return s.g, nil, nil
	} else if s.model == nil || s.ofFacts || q.task != eval.Spurious {
		return withoutVerdicts(s.g), nil, nil
	}
	if s.cleaned == nil {
		if s.cleaned, err = s.clean(ctx, job.Step(0, 0.7)); err != nil {
			return nil, nil, err
		}
	}
	g := withoutVerdicts(s.cleaned.g)
	if s.testsWithoutWeights(q) {
		g = (*gravlink.Graph)((*csr.Network)(g).Flat().Unweighted())
	}
	if q.ofNode {
		return g, nil, nil
	}
	list, err := q.answer(ctx, job.Step(0.7, 1), s.cleaned.model, g.NumLinks()/2) // faults are a minority
	flagged := subjectSet{}
	for _, l := range list {
		if l.chance > 0.5 && g.HasLink(l.U, l.V) {
			flagged[l.subject] = true
		}
	}
	return g, flagged, err
}

// withoutVerdicts keeps the links and non-links that labels have left. A model must not learn from the labels
// themselves in a test, which sets the shares that they would replace.
func withoutVerdicts(g *gravlink.Graph) *gravlink.Graph {
	if net := (*csr.Network)(g).Flat(); net.Verdicts() != nil {
		return (*gravlink.Graph)(net.Unsettled().WithNonLinks(net.NonLinkPairs()))
	}
	return g
}

// omitsFlagged reports whether flagged links are left out of the count. Some top of the list must beat chance
// with them as misses: without them even a blind model looks good, since only planted links are left there.
func (t holdout) omitsFlagged() bool {
	return t.flagged > 0 && slices.ContainsFunc([]int{t.judged(), t.planted, len(t.own.listed)}, t.passes)
}

// counted returns the hits as the verdict counts them.
func (t holdout) counted(of hitCounts) hitCounts {
	if of.unflagged != nil && t.omitsFlagged() {
		return *of.unflagged
	}
	return of
}

// dependOn fails the suspects with the doubtful links. Their own test cannot show that they are
// the model's mistakes, since it goes without them.
func (r *trust) dependOn(doubtful trust) {
	if doubtful.Level.Warns() && !r.Level.Warns() {
		r.Level = unreliable
		r.Summary += " But the model did not tell what is false from what is true, so its suspects may only be unusual."
	}
}
