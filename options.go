package gravlink

import (
	"context"
	"fmt"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Option changes how a ranking call runs, or what it may list. The zero value changes nothing.
type Option struct{ apply func(*request) error }

// Workers sets the number of goroutines, which never changes a result.
// The default, and 0, is one for each core.
func Workers(n int) Option {
	return Option{func(r *request) error {
		if r.job.Workers = n; n < 0 {
			return fmt.Errorf("%w: %d workers", ErrArgument, n)
		}
		return nil
	}}
}

// Progress has report called as work is done, by one goroutine at a time.
// It should return quickly.
func Progress(report func(done, total int)) Option {
	return Option{func(r *request) error {
		r.job.Progress = report
		return nil
	}}
}

// Shard ranks only one part of the work, counted from 0. Parts are of about equal
// cost, and the same in every process that has the same graph; a learned model's
// [TopMissing] has work for only two. [MergeMissing] and [MergeSpurious] turn the
// lists of all parts into exactly the unsharded list (a pair can be in two); under
// [TopMissingPerNode], each node is in one part. Other calls refuse it.
func Shard(part, parts int) Option {
	return Option{func(r *request) error {
		if r.job.Part, r.job.Parts = part, parts; part < 0 || part >= parts {
			return fmt.Errorf("%w: there is no part %d of %d; parts count from 0", ErrArgument, part, parts)
		}
		return nil
	}}
}

// request is the checked arguments of a call.
type request struct {
	net      *csr.Network
	ranker   *rank.Ranker
	job      par.Job
	filter   *pairs.Filter
	examples [2][2]int32 // of For and of Among: a node of each side, plus one, or 0

	only        [][]int32 // relations
	exceptFacts [][]csr.Fact

	minScore  *float64
	ascending bool // the list is of spurious links
}

// accepted is the options that a call takes besides Workers and Progress.
type accepted struct{ shards, filters, inward, facts bool }

func (r *request) configure(ctx context.Context, options []Option, takes accepted) error {
	if ctx == nil {
		return fmt.Errorf("%w: the context is nil", ErrArgument)
	}
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(r); err != nil {
			return err
		}
	}
	if err := r.checkSides(); err != nil {
		return err
	}
	switch {
	case r.space().Inward() && !takes.inward:
		return fmt.Errorf("%w: Inward applies only to the lists of nodes", ErrArgument)
	case (r.only != nil || r.exceptFacts != nil) && !takes.facts:
		return fmt.Errorf("%w: Only and ExceptFacts apply only to the lists of facts", ErrArgument)
	case r.job.Parts > 1 && !takes.shards:
		return fmt.Errorf("%w: this call takes no Shard; divide its input instead", ErrArgument)
	case (r.filter != nil || r.minScore != nil) && !takes.filters:
		return fmt.Errorf("%w: this call makes no list, so it takes no filter", ErrArgument)
	}
	return ctx.Err()
}

func (r *request) space() pairs.Space { return pairs.Of(r.net).Where(r.filter) }
