package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/methods"
	"github.com/gravlink/gravlink/names"
)

const (
	autoMethod   = "auto"
	recentMethod = "recent"
)

const forecastsNeedNoShare = "a forecast learns from the log how many links will come"

// methodFlags are a method and its settings. Spark's workers get them as JSON.
type methodFlags struct {
	Name         string
	Params       map[string]float64
	Seed         uint64
	MissingShare float64
	FalseShare   float64
	Horizon      horizon
	Next         bool // the question is of every event
}

// addMethodFlags gives a command --method and the method's settings, and checks
// them before the command runs.
func (a *app) addMethodFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.method.Name, "method", autoMethod, "`NAME` of the method: "+methodList())
	a.addMethodSettings(cmd)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		method, err := lookupMethod(a.method.Name)
		if err != nil {
			return err
		}
		a.method.Name = method.Name
		if method.Name != autoMethod && (a.method.MissingShare != 0 || a.method.FalseShare != 0) {
			return misusef("--missing-share and --false-share apply only to --method auto")
		}
		if a.method.Horizon.Span != 0 && (method.Name != autoMethod || a.input.Time == "") {
			return misusef("--horizon applies only to --method auto, with --time")
		}
		if method.Name != autoMethod {
			a.noteUnused(cmd, method.Name+" makes no random choice", "seed")
		} else if a.model.path != "" {
			a.noteUnused(cmd, "a saved model keeps the seed that it was fitted with", "seed")
		}
		a.noteUnusedLayers(method)
		return cmp.Or(a.checkNext(cmd), misuse(a.methodConfig(nil).Check(method)))
	}
}

func methodList() string {
	return strings.Join(methods.Names(), ", ") + ", or with --time " + recentMethod
}

// addUnusedMethodFlag lets a script pass one --method to every command. Only the
// method that the command uses anyway, if there is one, gets no notice.
func (a *app) addUnusedMethodFlag(cmd *cobra.Command, used, why string) {
	name := cmd.Flags().String("method", autoMethod, "")
	cmd.Flags().Lookup("method").Hidden = true
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		method, err := lookupMethod(*name)
		if err == nil && method.Name != used {
			a.noteUnused(cmd, why, "method")
		}
		if a.noteUnused(cmd, why, "seed"); err == nil && used != "" {
			a.noteUnusedLayers()
		}
		return err
	}
}

// noteUnusedLayers names the layers that were asked for and that none of the methods learns from.
func (a *app) noteUnusedLayers(chosen ...methods.Method) {
	has := func(name string) bool {
		return slices.ContainsFunc(chosen, func(m methods.Method) bool { return m.Name == name })
	}
	if has(autoMethod) {
		return
	}
	if a.input.Weight != "" && a.input.Weight != "none" {
		a.console.notef("--weight decides only which rows are links here: only auto uses weights as evidence")
	}
	if a.input.Time != "" && !has(recentMethod) {
		a.console.notef("--time gives no evidence here: only auto and recent use times")
	}
	if a.input.nodePaths != nil {
		a.console.notef("--nodes only adds its nodes here: only auto uses their attributes")
	}
}

// noteUnusedShare is for a command that lists only links, or only unlinked pairs.
func (a *app) noteUnusedShare(cmd *cobra.Command, listsLinks bool) {
	if listsLinks {
		a.noteUnused(cmd, "it weighs only the pairs that are not linked", "missing-share")
		a.noteUnused(cmd, "only the pairs that are not linked are forecast", "horizon")
	} else {
		a.noteUnused(cmd, "it weighs only the pairs that are linked", "false-share")
	}
}

// addMethodSettings gives a command the flags behind methodConfig.
func (a *app) addMethodSettings(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("param", "set an index's parameter as `NAME=VALUE`, such as beta=0.01; repeatable", a.method.setParam)
	flags.Func("missing-share", fmt.Sprintf("`SHARE` of true links that auto assumes to be missing (default %v)",
		ensemble.DefaultMissingShare), shareSetter(&a.method.MissingShare))
	flags.Func("false-share", fmt.Sprintf("`SHARE` of links that auto assumes to be false (default %v)",
		ensemble.DefaultFalseShare), shareSetter(&a.method.FalseShare))
	flags.Func("horizon", "with --time, look this `DURATION` ahead, such as 30d; "+
		"a number if the times are numbers (default until the log has grown by a quarter)", a.method.Horizon.set)
}

func (m *methodFlags) setParam(text string) error {
	name, number, _ := strings.Cut(text, "=")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return errors.New("expected a name, = and a number")
	}
	if earlier, given := m.Params[name]; given && earlier != value {
		return fmt.Errorf("%s is given twice", name)
	}
	if m.Params == nil {
		m.Params = map[string]float64{}
	}
	m.Params[name] = value
	return nil
}

func shareSetter(share *float64) func(string) error {
	return func(text string) (err error) {
		if *share, err = strconv.ParseFloat(text, 64); err != nil || !(*share > 0 && *share < 1) {
			return errors.New("expected a number above 0 and below 1")
		}
		return nil
	}
}

// lookupMethod returns a method, or a misuse with the nearest names.
func lookupMethod(name string) (methods.Method, error) {
	method, err := methods.Lookup(strings.ToLower(name))
	if err != nil {
		nearest := names.Nearest(name, slices.Values(append(methods.Names(), recentMethod)))
		return method, misusef(`%w %q; nearest: "%s"`, methods.ErrUnknown, name, strings.Join(nearest, `", "`))
	}
	return method, nil
}

func (a *app) methodConfig(progress func(done, total int)) methods.Config {
	m := a.method
	return methods.Config{
		Params: m.Params, Seed: m.Seed, MissingShare: m.MissingShare, FalseShare: m.FalseShare,
		Horizon: m.Horizon.Span, Workers: a.workers, Progress: progress,
	}
}

// A scorer is a gravlink.Scorer, or for facts an *ensemble.Typed.
type scorer = explain.Method

// fit returns the chosen method on the loaded graph, and prints its doubts about itself.
func (a *app) fit(ctx context.Context, g *gravlink.Graph) (s scorer, err error) {
	switch {
	case a.usesTypes(g):
		return a.fitTyped(ctx, g)
	case a.method.Next:
		return a.fitNext(ctx, g)
	}
	a.noteSkeleton(g, a.method.Name)
	if s = a.model.loaded; s == nil {
		if s, err = a.fitMethod(ctx, g); err != nil {
			return nil, err
		}
	}
	model, ok := s.(*ensemble.Model)
	if !ok {
		return s, nil
	}
	if g.Weighted() && g.NumLinks() > 0 && !model.UsesWeights() {
		a.console.notef("auto leaves out the weights: those of a node depend on each other, as shares of its total " +
			"do, and would give away the links that it learns from")
	}
	if notice := model.Notice(); notice != "" {
		a.console.notef("%s", notice)
	} else {
		a.noteUnusedColumns(g, model.TableColumns(), "say little or nothing about the links")
	}
	return s, nil
}

func (a *app) noteUnusedColumns(g *gravlink.Graph, used []string, why string) {
	const most = 10
	table := (*csr.Network)(g).Flat().Table()
	var names []string
	for i := 0; table != nil && i < len(table.Columns); i++ {
		if name := table.Columns[i].Name; !slices.Contains(used, name) {
			names = append(names, strconv.Quote(name))
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprint("and ", len(names)-most, " more"))
	}
	if len(names) > 0 {
		a.console.notef("auto leaves out the columns of the node table that %s, or were computed from them: %s",
			why, strings.Join(names, ", "))
	}
}

func (a *app) fitMethod(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
	method, err := lookupMethod(a.method.Name)
	if err != nil {
		return nil, err
	}
	if err := a.checkHorizon(g); err != nil {
		return nil, err
	}
	progress, finish := a.console.progress("fitting " + method.Name)
	scorer, err := method.Fit(ctx, g, a.methodConfig(progress))
	finish()
	if errors.Is(err, gravlink.ErrInapplicable) {
		return nil, withRemedy(err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", method.Name, err)
	}
	if model, ok := scorer.(*ensemble.Model); ok && model.Forecasts() && a.method.MissingShare != 0 {
		a.console.notef("--missing-share changes nothing here: %s", forecastsNeedNoShare)
	}
	return scorer, nil
}

// withRemedy adds the flag that makes a network suit a method that refused it.
func withRemedy(err error) error {
	var refusal *methods.InapplicableError
	switch {
	case !errors.As(err, &refusal):
		return err
	case refusal.Method == recentMethod:
		return fmt.Errorf("%w; or name the column of times with --time", refusal)
	}
	return fmt.Errorf("%w; or, if both columns name one set of nodes, add --sides one", refusal)
}
