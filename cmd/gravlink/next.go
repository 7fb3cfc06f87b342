package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

func (a *app) nextCommand() *cobra.Command {
	cmd := a.missingCommand()
	cmd.Use = "next FILE --time COLUMN"
	cmd.Short = "List the pairs most likely to have an event soon, linked or not, best first"
	cmd.Example = `  gravlink next orders.csv --time date --horizon 30d --per-node -k 10
  gravlink next orders.csv --time date --node "green tea" --inward
  gravlink next --model orders.model --basket bread --basket butter`
	checkMethod := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		a.method.Next = true
		return checkMethod(cmd, args)
	}
	for _, name := range []string{"method", "param", "missing-share", "false-share"} {
		cmd.Flags().Lookup(name).Hidden = true
	}
	return cmd
}

func (a *app) addNextFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.method.Next, "next", false,
		"with --time, give the chance of an event within the horizon, for a link too")
}

// checkNext refuses what a forecast of events cannot do.
func (a *app) checkNext(cmd *cobra.Command) error {
	switch {
	case !a.method.Next:
		return nil
	case a.method.Name != autoMethod:
		return misusef("only auto forecasts next events; compare --task next tests it beside simple rules")
	case a.input.Time == "" && a.model.path == "":
		return misusef("next events need --time COLUMN, or a --model that was fitted with it")
	}
	a.noteUnused(cmd, "a forecast learns from the log how many events will come", "missing-share")
	return nil
}

// fitNext returns the forecast of the loaded graph, and prints its doubts about itself.
func (a *app) fitNext(ctx context.Context, g *gravlink.Graph) (next *ensemble.Next, err error) {
	if model, ok := a.model.loaded.(*ensemble.Model); ok {
		next, err = model.Next(ctx)
	} else if err = a.checkHorizon(g); err == nil {
		progress, finish := a.console.progress("fitting auto")
		next, err = ensemble.FitNext(ctx, g, a.methodConfig(progress).Options()...)
		finish()
	}
	if notice := next.Notice(); err == nil && notice != "" {
		a.console.notef("%s", notice)
	}
	return next, err
}
