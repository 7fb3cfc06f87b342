package ensemble

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/par"
)

// The shares that probabilities assume unless told otherwise.
const (
	DefaultMissingShare = 0.1
	DefaultFalseShare   = 0.05
)

// Option changes how [Fit] runs. The zero value changes nothing.
type Option struct{ apply func(*settings) }

type settings struct {
	seed                     uint64
	missingShare, falseShare float64
	horizon                  *float64
	job                      par.Job
}

// Seed chooses the samples, folds and trees. The default is 0.
func Seed(seed uint64) Option { return Option{func(s *settings) { s.seed = seed }} }

// MissingShare sets the assumed share of the true links that the graph lacks,
// strictly between 0 and 1. It scales the probabilities of unlinked pairs and
// does not change their order.
func MissingShare(share float64) Option { return Option{func(s *settings) { s.missingShare = share }} }

// FalseShare sets the assumed share of the graph's links that are false,
// strictly between 0 and 1. It scales the chance that a link is false and does
// not change the order of links.
func FalseShare(share float64) Option { return Option{func(s *settings) { s.falseShare = share }} }

// Workers sets the number of goroutines, which never changes the model.
// The default, and 0, is one for each core.
func Workers(n int) Option { return Option{func(s *settings) { s.job.Workers = n }} }

// Progress has report called as the fit goes on, by one goroutine at a time.
func Progress(report func(done, total int)) Option {
	return Option{func(s *settings) { s.job.Progress = report }}
}

// jobOf is newSettings for a call that learns nothing. unfitted is from the receiver's check, and comes first.
func jobOf(ctx context.Context, unfitted error, call string, options []Option) (par.Job, error) {
	s, err := newSettings(ctx, options)
	hasShares := s.missingShare != DefaultMissingShare || s.falseShare != DefaultFalseShare
	if err == nil && (s.seed != 0 || hasShares || s.horizon != nil) {
		err = fmt.Errorf("%w: %s takes only Workers and Progress; the other options are for Fit",
			gravlink.ErrArgument, call)
	}
	return s.job, cmp.Or(unfitted, err)
}

func newSettings(ctx context.Context, options []Option) (settings, error) {
	s := settings{missingShare: DefaultMissingShare, falseShare: DefaultFalseShare}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&s)
		}
	}
	if ctx == nil {
		return s, fmt.Errorf("%w: the context is nil", gravlink.ErrArgument)
	}
	return s, s.check()
}

func (s settings) check() error {
	invalid := func(format string, value any) error {
		return fmt.Errorf("%w: "+format, gravlink.ErrArgument, value)
	}
	switch {
	case !(s.missingShare > 0 && s.missingShare < 1):
		return invalid("the missing share is %v, and must lie between 0 and 1", s.missingShare)
	case !(s.falseShare > 0 && s.falseShare < 1):
		return invalid("the false share is %v, and must lie between 0 and 1", s.falseShare)
	case s.horizon != nil && !(*s.horizon > 0 && *s.horizon <= math.MaxFloat64):
		return invalid("the horizon is %v, and must be finite and above 0", *s.horizon)
	case s.job.Workers < 0:
		return invalid("%d workers", s.job.Workers)
	}
	return nil
}
