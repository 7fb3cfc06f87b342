package ensemble

// Labels move the scores of a model that was fitted without them. Those on links teach which links are
// false, and those on unlinked pairs which are missing; each kind takes the place of one assumed share.

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/doubt"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
	"github.com/gravlink/gravlink/internal/task"
)

// The kinds of label, by whether the pair was a link.
const (
	onUnlinked = iota
	onLinks
)

// labelScales are by kind. Another missing share would only shift the scores of unlinked
// pairs, so their slope is held near 1. Less is known of links, whose share confirmed can be anything. Doubted
// links that prove true were only unusual, which is no reason to trust the others more.
var labelScales = [2]learn.Scale{
	{Link: logCount, Mean: learn.Squashed, LevelSD: 1, SlopeSD: 0.1},
	{Link: logit, Mean: learn.Logistic, LevelSD: 3, SlopeSD: 0.6, UsualDoubt: doubt.UsualShare},
}

func logCount(probability float64) float64 { return math.Log(learn.Unsquash(probability)) }

// deferUpdates has m learn from each kind of label when a pair of that kind is first scored.
func (m *Model) deferUpdates() {
	var byKind [2][]csr.Verdict
	for _, v := range m.source.Network().Verdicts() {
		kind := csr.One(v.Was == csr.Linked)
		byKind[kind] = append(byKind[kind], v)
	}
	for kind, verdicts := range byKind {
		// Rejections alone are reports of what is wrong, and no sample.
		if slices.ContainsFunc(verdicts, func(v csr.Verdict) bool { return v.Confirmed }) {
			m.updates[kind] = stored.Defer(func(ctx context.Context, job par.Job) (*learn.Update, error) {
				return m.learnUpdate(ctx, job, kind, verdicts)
			})
		}
	}
}

// learnUpdate regresses labels of one kind on the scores that their pairs had before any label,
// by which a user may have chosen them. It returns nil if they teach nothing.
func (m *Model) learnUpdate(ctx context.Context, job par.Job, kind int, verdicts []csr.Verdict) (*learn.Update, error) {
	const enough = 4000
	hash, labelled := keyed.New(m.source.Seed, "labels"), len(verdicts)
	verdicts = slices.DeleteFunc(verdicts, func(v csr.Verdict) bool {
		return hash.Pair(m.source.Key(v.U), m.source.Key(v.V)).Share() >= enough/float64(labelled)
	})
	// Confirmations alone may be just what the user knows to be true. They are a sample only at the top of the list.
	isSample := slices.ContainsFunc(verdicts, func(v csr.Verdict) bool { return !v.Confirmed })
	if !isSample && kind == onLinks {
		return nil, nil
	}
	pairs, before := csr.Map(verdicts, func(v csr.Verdict) csr.Pair { return v.Pair }), m.unlabelled(job)
	_, scores, err := before.scoresByShares(ctx, job, pairs)
	if err == nil && !isSample {
		isSample, err = m.leadList(ctx, job, before, scores, labelled)
	}
	if err != nil || !isSample {
		return nil, err
	}
	now, err := task.Describe(ctx, job, m.source, pairs)
	if err != nil {
		return nil, err
	}
	set := learn.Labelled{Scale: labelScales[kind], Unseen: unseenFeatures}
	for i, v := range verdicts {
		set.Add(scores[i], v.Confirmed, m.labelFeatures(nil, now, i, v.Weight()*float32(kind)))
	}
	return set.Update(), nil
}

// leadList reports whether k labels, some of which had these scores before, cover the top of that model's list:
// down to their lowest fifth, half of the pairs have a label. Later rounds of review follow other lists,
// so more cannot be asked.
func (m *Model) leadList(ctx context.Context, job par.Job, before *Model, scores []float64, k int) (bool, error) {
	job.Parts = 2 // one shard is enough to tell
	list, err := before.searcher.TopMissing(ctx, job, before.source.Space(), k)
	floor := slices.Sorted(slices.Values(scores))[len(scores)/5]
	var high, labelled int
	for _, l := range list {
		if l.Score >= floor {
			high, labelled = high+1, labelled+csr.One(m.source.Network().Settled(l.U, l.V))
		}
	}
	return 2*labelled >= high, err
}

// unlabelled returns the model on its network as it was before any label.
func (m *Model) unlabelled(job par.Job) *Model {
	if net := m.source.Network(); net.Verdicts() != nil {
		return m.learned.on(job, net.Unlabelled())
	}
	return m
}

// A link's own weight, and the known non-links at each end.
const unseenFeatures = 3

// labelFeatures appends those that labels can give a weight: the unseen ones, and then the row of pair i.
func (m *Model) labelFeatures(dst []float64, t task.Table, i int, weight float32) []float64 {
	logWeight := 0.0
	if weight > 0 && m.source.WeightUnit > 0 {
		logWeight = math.Log(float64(weight) / m.source.WeightUnit)
	}
	dst = append(dst, logWeight, float64(t.Core[i].Against[0]), float64(t.Core[i].Against[1]))
	if m.learned.Missing == nil {
		return dst
	}
	return m.learned.Missing.Classifier.AppendStandardised(dst, t.Row(i))
}

// applyLabels moves the scores of the pairs of t, and makes those that are settled 0 or 1.
func (m *Model) applyLabels(ctx context.Context, job par.Job, t task.Table, scores []float64) error {
	net := m.source.Network()
	if !net.Settles() {
		return nil
	}
	var updates [2]*learn.Update
	for kind, deferred := range m.updates {
		if slices.Contains(t.Linked, kind == onLinks) {
			var err error
			if updates[kind], err = deferred.Get(ctx, job); err != nil {
				return err
			}
		}
	}
	job.Spread(len(scores), 1024, func(lo, hi int) {
		var features []float64
		for i := lo; i < hi; i++ {
			p, kind := t.Pairs[i], csr.One(t.Linked[i])
			if u := updates[kind]; net.Settled(p.U, p.V) {
				scores[i] = float64(kind)
			} else if u != nil {
				if u.UsesFeatures() {
					features = m.labelFeatures(features[:0], t, i, net.Weight(p.U, p.V))
				}
				scores[i] = updated(u, scores[i], features)
			}
		}
	})
	return nil
}

func updated(u *learn.Update, score float64, features []float64) float64 {
	return min(u.Apply(score, features), 1-leastDoubt)
}

// labelReasons returns how the labels move the score of a pair. A pair that is settled has no other reason.
func (m *Model) labelReasons(ctx context.Context, job par.Job, p csr.Pair) ([]evidence.Statement, error) {
	linked := m.source.Space().Linked(p.U, p.V)
	if m.source.Network().Settled(p.U, p.V) {
		text := map[bool]string{true: "a label confirms the link", false: isNonLink}[linked]
		return []evidence.Statement{byLabel(p, text)}, nil
	} else if m.updates[csr.One(linked)] == nil {
		return nil, nil
	}
	t, scores, err := m.scoresByShares(ctx, job, []csr.Pair{p})
	if err != nil {
		return nil, err
	}
	before := scores[0]
	err = m.applyLabels(ctx, job, t, scores)
	if scores[0] == before {
		return nil, err
	}
	s := byLabel(p, "labels on other pairs move the probability of a link from "+diag.Percent(before))
	s.Values = map[string]float64{"before": before}
	s.Effect = logit(scores[0]) - logit(before)
	return []evidence.Statement{s}, err
}
