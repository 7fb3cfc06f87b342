package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink/ensemble"
)

func (a *app) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit [FILE] -o MODEL",
		Short: "Learn from a network once, and save the model for --model",
		Long: `Learn from a network once, and save the model together with the network.

Other commands then take --model MODEL in place of FILE, or beside a FILE to use
the model on that network; it learns again only if that differs much from its
own. So does this one, which then saves the model with the other network, or
with no FILE in today's format.`,
		Example: `  gravlink fit links.csv -o links.model
  gravlink missing --model links.model --node Ann
  gravlink missing --model links.model today.csv`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			switch extension := a.outputExtension(); {
			case a.method.Name != autoMethod:
				return misusef("%s learns nothing, so there is no model to save; only auto has one", a.method.Name)
			case a.writesToTerminal():
				return misusef("a model is binary; name a file with -o, or redirect the output")
			case slices.Contains(strings.Fields(".csv .tsv .jsonl .parquet .json .gz .zst .xz .zip"), extension):
				return misusef("a model has a format of its own, not %s; choose a name such as links.model", extension)
			}
			a.model.replaceable = true
			return a.writeOutput(cmd.Context(), func(w io.Writer) error { return a.saveModel(cmd.Context(), w, files) })
		},
	}
	a.addMethodFlags(cmd)
	cmd.Flags().Lookup("method").Hidden, cmd.Flags().Lookup("param").Hidden = true, true
	return cmd
}

func (a *app) saveModel(ctx context.Context, w io.Writer, files []string) error {
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	s, err := a.fit(ctx, g)
	if err != nil {
		return err
	} else if typed, ok := s.(*ensemble.Typed); ok {
		return typed.Save(w)
	}
	model := s.(*ensemble.Model)
	if a.model.path == "" && model.Notice() == "" {
		a.console.notef("on nodes that it had not seen, the model's AUC is %.3f, where 0.5 is chance", model.AUC())
	}
	return withNotesOf(model, a.input.report).Save(w)
}
