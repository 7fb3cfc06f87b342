package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/report"
)

func (a *app) reportCommand() *cobra.Command {
	var options report.Options
	cmd := &cobra.Command{
		Use:   "report [FILE] -o report.html",
		Short: "Write one HTML page with the findings, their reasons, and how far to trust them",
		Long: `Write one HTML page that works offline: lists of missing links, next events,
doubtful links and suspect nodes, with the reasons and a picture for each row; a
held-out test of each list; and what the network is and how it was read. Its
reader can mark rows right or wrong, and download the marks for --labels.`,
		Example: "  gravlink report links.csv -o report.html",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			switch kind := a.outputExtension(); {
			case options.Rows < 1:
				return misusef("-k is %d, and must be at least 1", options.Rows)
			case a.writesToTerminal():
				return misusef("a report is an HTML page; name a file for it, as in -o report.html")
			case slices.Contains([]string{".pdf", ".csv", ".xlsx", ".docx", ".md", ".png"}, kind):
				return misusef("a report is an HTML page, not %s; end the name in .html", kind)
			}
			options.Arguments = a.repeatedFlags(cmd)
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				return a.report(cmd.Context(), w, files, options)
			})
		},
	}
	cmd.Flags().IntVarP(&options.Rows, "top", "k", report.DefaultRows, "list at most `N` rows of each kind")
	cmd.Flags().StringVar(&options.Title, "title", "", "head the page with `TEXT` (default the name of FILE)")
	a.addMethodFlags(cmd)
	return cmd
}

func (a *app) report(ctx context.Context, w io.Writer, files []string, options report.Options) (err error) {
	s, err := a.loadScorer(ctx, files)
	if err != nil {
		return err
	}
	options.Scorer, _ = s.(gravlink.Scorer)
	options.Typed, _ = s.(*ensemble.Typed)
	if len(files) > 0 {
		options.Arguments = slices.Insert(options.Arguments, 0, a.fileWord(files[0]))
	} else if !a.usedSample && a.model.path == "" {
		options.Arguments = slices.Insert(options.Arguments, 0, "FILE")
	}
	source := a.input.report
	source.Dates = source.Dates || a.method.Horizon.HasUnit // which takes numbers for Unix seconds
	if options.Title == "" && source.File == stdinName {
		options.Title = "A network from standard input"
	}
	if a.model.loaded != nil {
		source.Notices = append(source.Notices, "The lists come from the saved model "+filepath.Base(a.model.path)+
			". The tests are of models fitted afresh, so they would not show that it is stale.")
	}
	progress, finish := a.console.progress("ranking and testing")
	options.Source, options.Method, options.Config = &source, a.method.Name, a.methodConfig(progress)
	warnings, err := report.Write(ctx, w, s.Graph(), options)
	finish()
	for _, warning := range warnings {
		a.console.notef("%s", warning)
	}
	return err
}

// repeatedFlags returns those that another command needs for the same network and method.
func (a *app) repeatedFlags(cmd *cobra.Command) []string {
	words, flags := []string{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(cmd.Flags())
	_ = flags.ParseAll(a.args, func(flag *pflag.Flag, value string) error { // they have been parsed once
		switch word := "--" + flag.Name; {
		case slices.Contains([]string{"output", "top", "title", "workers"}, flag.Name):
		case slices.Contains([]string{"nodes", "labels", "model"}, flag.Name):
			words = append(words, word+" "+a.fileWord(value))
		case flag.NoOptDefVal == "":
			words = append(words, word+" "+shellWord(value))
		case value == flag.NoOptDefVal:
			words = append(words, word)
		default:
			words = append(words, word+"="+value)
		}
		return nil
	})
	return words
}

// fileWord names a file without its folder, which is no business of whoever gets the page, unless only
// that tells two tables apart. A pipe has no name.
func (a *app) fileWord(path string) string {
	name := filepath.Base(path)
	isTwin := func(other string) bool { return other != path && filepath.Base(other) == name }
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return "FILE"
	} else if slices.ContainsFunc(a.input.nodePaths, isTwin) {
		name = filepath.Join(filepath.Base(filepath.Dir(path)), name)
	}
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return shellWord(name)
}
