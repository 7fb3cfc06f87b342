package main

// --model: a saved model stands in for fitting, and its network for FILE.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/saved"
)

type savedModel struct {
	path        string
	replaceable bool   // -o may name it
	loaded      scorer // an *ensemble.Model or Typed; once a graph is loaded, on that one
	name        string
}

// checkModelFlag refuses what a saved model has already settled.
func (a *app) checkModelFlag(cmd *cobra.Command) error {
	if err := refuseEmpty(cmd, "model"); err != nil || a.model.path == "" {
		return err
	}
	if cmd.Name() == "compare" {
		return misusef("compare must fit without the links that it hides, and a saved model has seen them; " +
			"to see how well it fits a network, use info --model")
	}
	if method, err := lookupMethod(a.method.Name); err == nil && method.Name != autoMethod {
		return misusef("a saved model is one of auto, so --model and --method %s contradict each other", method.Name)
	}
	for _, name := range []string{"missing-share", "false-share", "horizon"} {
		if cmd.Flags().Changed(name) {
			return misusef("--%s is fixed when a model is fitted; give it to gravlink fit, without --model", name)
		}
	}
	return nil
}

// networkPaths returns the paths from which the network and the model are read.
func (a *app) networkPaths(files []string) []string {
	if a.model.path == "" {
		return files
	}
	return append([]string{a.model.path}, files...)
}

// loadWithModel returns the network of FILE or, with none, that of the model.
func (a *app) loadWithModel(files []string) (*gravlink.Graph, error) {
	if err := refuseSharedStdin(a.networkPaths(files), a.input.nodePaths...); err != nil {
		return nil, err
	}
	if err := a.readModel(); err != nil {
		return nil, err
	}
	name, before := a.model.name, a.model.loaded.Graph()
	model, _ := a.model.loaded.(*ensemble.Model) // nil has no notes
	if len(files) == 0 {
		a.input.report = withCounts(notedReport(model), before)
		return before, a.useOwnNetwork(before, name)
	}
	g, err := a.readNetwork(files)
	if err == nil && g.Layers() == before.Layers() {
		g, err = a.carryLabels(before, g)
	}
	if err != nil {
		return nil, err
	} else if model != nil {
		a.model.loaded, err = model.On(g)
	} else {
		a.model.loaded, err = a.model.loaded.(*ensemble.Typed).On(g)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w%s", name, err, remedyForKind(err))
	}
	report, learned := a.input.report, notedReport(model)
	own, old := report.Columns, learned.Columns
	swapped := strings.EqualFold(own[0], old[1]) && strings.EqualFold(own[1], old[0]) &&
		!strings.EqualFold(own[0], own[1])
	if swapped && (g.TwoSided() || g.Directed()) && report.Header && a.input.Columns == nil {
		return nil, fmt.Errorf("%s learned on links from %q to %q, and these run the other way; add %s",
			name, old[0], old[1], a.input.Spell(graphio.Setting{Option: "Columns", Value: own[1] + "," + own[0]}))
	}
	if model.Note(datesNote) != "" && learned.Dates != report.Dates {
		a.console.notef("only one of this network and the model's has dates for times; " +
			"the other's numbers are taken for seconds")
	}
	if moved, _ := a.model.loaded.(*ensemble.Model); moved.Refitted() {
		a.console.notef("this network is too far from that of %s for its probabilities to hold, so it was fitted again",
			name)
	} else {
		a.console.notef("using the model in %s on this network, without learning again", name)
	}
	return g, nil
}

// readModel sets a.model.loaded, unless it has done so.
func (a *app) readModel() error {
	if a.model.loaded != nil {
		return nil
	}
	reader := a
	if a.model.replaceable {
		reader = &app{stdin: a.stdin} // with no -o to protect it from
	}
	return reader.withFile(a.model.path, func(r io.Reader, name string) error {
		model, err := ensemble.LoadAny(r)
		if errors.Is(err, ensemble.ErrNotModel) {
			return fmt.Errorf("%s: %w; gravlink fit makes one", name, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		} else if m, _ := model.(*ensemble.Model); m.Refitted() {
			a.console.notef("%s has an earlier format, so it was fitted again on its own network, and scores can "+
				"differ; to do that once, save it with gravlink fit --model %[1]s -o NEW", name)
		}
		a.model.loaded, a.model.name = model.(scorer), name
		return nil
	})
}

// useOwnNetwork reports the model's network, and answers the flags that say how to read one.
func (a *app) useOwnNetwork(g *gravlink.Graph, name string) error {
	in := &a.input
	agrees := map[string]bool{
		"directed": in.Directed == g.Directed(), "sides": (in.Sides == "two") == g.TwoSided(),
		"weight": (in.Weight != "none") == g.Weighted(), "time": g.Timed(),
		"relation": (in.Relation != "none") == g.Typed(),
	}
	for _, flag := range in.given() {
		switch agreed, isLayer := agrees[flag]; {
		case flag == "encoding":
			a.console.notef("--encoding applies only to the files beside the model")
		case agreed:
			a.console.notef("--%s changes nothing here: the model's network is read already", flag)
		case isLayer:
			return misusef("--%s contradicts the network in %s; give it to gravlink fit", flag, name)
		default:
			return misusef("--%s says how to read a FILE, and there is none", flag)
		}
	}
	size := map[bool]string{false: diag.Count(g.NumLinks(), "link"), true: diag.Count(g.NumFacts(), "fact")}[g.Typed()]
	a.console.notef("%s: a saved model, with its network of %s and %s", name, diag.Count(g.NumNodes(), "node"), size)
	// Standard input is left alone, since it may be a script's own or never end.
	info := fileInfo(a.stdin)
	if a.model.path != "-" && info != nil && (info.Mode()&os.ModeNamedPipe != 0 || info.Mode().IsRegular()) {
		a.console.notef("to use the model on a network from standard input, give - as the FILE")
	}
	return nil
}

// remedyForKind names the flags that read a file as the model's own was read.
func remedyForKind(err error) string {
	var kind *ensemble.KindError
	if !errors.As(err, &kind) {
		return ""
	}
	if kind.Want&gravlink.Typed != 0 {
		return "; name the column of types with --relation"
	}
	remedies := ""
	for _, r := range []struct {
		layer        gravlink.Layers
		lacks, extra string
	}{
		{gravlink.TwoSided, "if its columns name two kinds of node, add --sides two",
			"if its columns name one set of nodes, add --sides one"},
		{gravlink.Directed, "add --directed", "leave out --directed"},
		{gravlink.Weighted, "name the column of weights with --weight", "leave out --weight"},
		{gravlink.Timed, "name the column of times with --time", "leave out --time"},
	} {
		if kind.Want&^kind.Got&r.layer != 0 {
			remedies += "; " + r.lacks
		} else if kind.Got&^kind.Want&r.layer != 0 {
			remedies += "; " + r.extra
		}
	}
	switch {
	case remedies != "":
		return remedies
	case len(kind.WantColumns) == 0:
		return "; leave out --nodes"
	}
	return "; give a table with those columns to --nodes"
}

// orModelAsFile replaces the error from reading a model as a network.
func orModelAsFile(err error, path string) error {
	if info, statErr := os.Stat(path); err == nil || statErr != nil || !info.Mode().IsRegular() {
		return err
	}
	f, openErr := os.Open(path)
	if openErr != nil {
		return err
	}
	defer f.Close()
	if saved.Starts(f) {
		return misusef("%s is a saved model, not a network; give it to --model", path)
	}
	return err
}

// The notes keep what reading other files needs to know of the network's own.
const (
	firstColumnNote  = "first column"
	secondColumnNote = "second column"
	datesNote        = "dates"
	textNamesNote    = "text names"
)

func withNotesOf(model *ensemble.Model, report graphio.Report) *ensemble.Model {
	return model.WithNote(firstColumnNote, report.Columns[0]).WithNote(secondColumnNote, report.Columns[1]).
		WithNote(datesNote, strconv.FormatBool(report.Dates)).
		WithNote(textNamesNote, fmt.Sprint(report.TextNames[0], report.TextNames[1]))
}

func notedReport(model *ensemble.Model) graphio.Report {
	report := graphio.Report{Columns: [2]string{model.Note(firstColumnNote), model.Note(secondColumnNote)}}
	report.Dates = model.Note(datesNote) == "true"
	fmt.Sscan(model.Note(textNamesNote), &report.TextNames[0], &report.TextNames[1]) // both false without the note
	return report
}

func withCounts(report graphio.Report, g *gravlink.Graph) graphio.Report {
	report.Nodes, report.Links, report.Isolated = g.NumNodes(), g.NumLinks(), 0
	for id := range g.NodeIDs() {
		if g.Degree(id) == 0 {
			report.Isolated++
		}
	}
	return report
}

// assessmentFacts are the columns that info adds for a model.
func (a *app) assessmentFacts(ctx context.Context, model *ensemble.Model) ([]field, error) {
	progress, finish := a.console.progress("assessing the model")
	defer finish()
	x, err := model.Assess(ctx, ensemble.Workers(a.workers), ensemble.Progress(progress))
	return []field{
		{"links_at_fit", graphio.Int(x.AtFit.Links)},
		{"auc_at_fit", graphio.Float(x.AtFit.AUC)}, {"auc_now", graphio.Float(x.Now.AUC)},
		{"skill_at_fit", graphio.Float(x.AtFit.Skill)}, {"skill_now", graphio.Float(x.Now.Skill)},
		{"headroom", graphio.Float(x.Headroom)}, {"stale", graphio.Bool(x.Stale)},
	}, err
}
