package methods

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

// Config is what a method may be told. The zero value gives every default.
type Config struct {
	// Params sets the indices' parameters. A key is a parameter's name, such as
	// "beta", for every method that has it, or "katz.beta" for one; the second
	// form wins.
	Params map[string]float64

	// The rest matter only to "auto", the one method that trains.

	Seed         uint64
	Workers      int                   // 0 for all cores
	Progress     func(done, total int) // may be nil
	MissingShare float64               // the assumed share of missing links; 0 for the default
	FalseShare   float64               // the assumed share of false links; 0 for the default
	Horizon      float64               // how far to forecast a graph with times, in their units; 0 for the default
}

// Options returns the settings of "auto" as package ensemble takes them.
func (c Config) Options() []ensemble.Option {
	options := []ensemble.Option{
		ensemble.Seed(c.Seed), ensemble.Workers(c.Workers), ensemble.Progress(c.Progress),
		ensemble.MissingShare(cmp.Or(c.MissingShare, ensemble.DefaultMissingShare)),
		ensemble.FalseShare(cmp.Or(c.FalseShare, ensemble.DefaultFalseShare)),
	}
	if c.Horizon != 0 {
		options = append(options, ensemble.Horizon(c.Horizon))
	}
	return options
}

// Param describes a parameter of a method.
type Param struct {
	Name    string
	Default float64
	Whole   bool // it takes only whole numbers
}

// Check returns [gravlink.ErrArgument] if a setting is out of range, or if none
// of the methods takes one of the parameters. It needs no graph, so a program
// can call it before loading one.
func (c Config) Check(list ...Method) error {
	if c.Workers < 0 {
		return fmt.Errorf("%w: %d workers", gravlink.ErrArgument, c.Workers)
	}
	if !(c.Horizon >= 0 && c.Horizon <= math.MaxFloat64) {
		return fmt.Errorf("%w: the horizon is %v, and must be finite and above 0", gravlink.ErrArgument, c.Horizon)
	}
	for _, share := range []float64{c.MissingShare, c.FalseShare} {
		if !(share >= 0 && share < 1) {
			return fmt.Errorf("%w: an assumed share is %v, and must be above 0 and below 1",
				gravlink.ErrArgument, share)
		}
	}
	var offered []string
	taken := make(map[string]bool)
	for _, m := range list {
		if err := m.check(c); err != nil {
			return err
		}
		for _, p := range m.params {
			offered = append(offered, m.key(p))
			taken[p.Name], taken[m.key(p)] = true, true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.Params)) {
		if taken[key] {
			continue
		}
		hint := "the chosen methods have none"
		if len(list) == 1 {
			hint = list[0].Name + " has none"
		}
		if len(offered) > 0 {
			hint = "choose from " + strings.Join(offered, ", ")
		}
		return fmt.Errorf("%w: parameter %q does not apply; %s", gravlink.ErrArgument, key, hint)
	}
	return nil
}

func (m Method) key(p Param) string { return m.Name + "." + p.Name }

// Values returns what c gives each of [Method.Params], or else its default.
func (m Method) Values(c Config) []float64 {
	values := make([]float64, len(m.params))
	for i, p := range m.params {
		values[i] = p.Default
		for _, key := range []string{p.Name, m.key(p)} {
			if value, set := c.Params[key]; set {
				values[i] = value
			}
		}
	}
	return values
}

func (m Method) check(c Config) error {
	if m.fit == nil {
		return fmt.Errorf("%w: a Method must come from All or Lookup", gravlink.ErrArgument)
	}
	if len(m.params) == 0 {
		return nil
	}
	values := m.Values(c)
	for i, p := range m.params {
		if v := values[i]; p.Whole && (v != math.Trunc(v) || math.Abs(v) > math.MaxInt32) {
			return fmt.Errorf("%w: %s is %v, and must be a small whole number", gravlink.ErrArgument, m.key(p), v)
		}
	}
	// Each index knows its own ranges, and building it on no nodes is free.
	_, err := m.fit(context.Background(), &gravlink.Graph{}, c, values)
	return err
}
