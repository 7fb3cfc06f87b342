package gravlink

import (
	"fmt"

	"github.com/gravlink/gravlink/internal/par"
)

// Option changes how a ranking call runs. The zero value changes nothing.
type Option struct{ apply func(*par.Job) error }

// Workers sets the number of goroutines, which never changes a result.
// The default, and 0, is one for each core.
func Workers(n int) Option {
	return Option{func(job *par.Job) error {
		if job.Workers = n; n < 0 {
			return fmt.Errorf("%w: %d workers", ErrArgument, n)
		}
		return nil
	}}
}

// Progress has report called as work is done, by one goroutine at a time.
// It should return quickly.
func Progress(report func(done, total int)) Option {
	return Option{func(job *par.Job) error {
		job.Progress = report
		return nil
	}}
}

// Shard ranks only one part of the work, counted from 0. Parts are sets of
// source nodes of about equal cost, the same in every process that has the same
// graph. [MergeMissing] and [MergeSpurious] turn the lists of all parts into
// exactly the unsharded list (a pair can be in two); under [TopMissingPerNode], each node is in one
// part. [ScorePairs] refuses it.
func Shard(part, parts int) Option {
	return Option{func(job *par.Job) error {
		if job.Part, job.Parts = part, parts; part < 0 || part >= parts {
			return fmt.Errorf("%w: there is no part %d of %d; parts count from 0", ErrArgument, part, parts)
		}
		return nil
	}}
}

func newJob(options []Option) (job par.Job, err error) {
	for _, option := range options {
		if option.apply != nil && err == nil {
			err = option.apply(&job)
		}
	}
	return job, err
}
