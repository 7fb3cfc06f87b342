package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

// maxListed keeps the explanation of two hubs on one screen.
const maxListed = 20

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [FILE] A B",
		Short: "Say why a pair of nodes has its score",
		Example: `  gravlink explain Cosette Gavroche
  gravlink explain links.csv --method ra ann bob
  gravlink explain links.csv -- -5 7`,
		Args: arguments(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, names := args[:len(args)-2], args[len(args)-2:]
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				return a.explain(cmd.Context(), w, files, names[0], names[1])
			})
		},
	}
	a.addMethodFlags(cmd)
	return cmd
}

func (a *app) explain(ctx context.Context, w io.Writer, files []string, first, second string) error {
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	}
	pair, err := a.findPair(g, first, second)
	if err != nil {
		var swapErr error
		if pair, swapErr = a.findPair(g, second, first); swapErr != nil { // two sides may be typed in either order
			return err
		}
		first, second = second, first
	}
	e := explanation{g: g, Pair: pair, first: first, second: second}
	if e.introduce(); first == second { // two sides can share a name
		e.first, e.second = first+" (first side)", second+" (second side)"
	}
	if a.method.Name == "lpca" {
		err = e.describeLPCA()
	} else {
		err = a.describeFitted(ctx, &e)
	}
	if err == nil {
		_, err = io.WriteString(w, e.text.String())
	}
	return err
}

func (a *app) describeFitted(ctx context.Context, e *explanation) error {
	scorer, err := a.fit(ctx, e.g)
	if err != nil {
		return err
	}
	switch s := scorer.(type) {
	case *ensemble.Model:
		return e.describeModel(s)
	case *baselines.Index:
		return e.describeIndex(ctx, a.method.Name, s)
	}
	return fmt.Errorf("%s cannot explain its scores", a.method.Name)
}

// An explanation is the text about one pair, as it is being written.
type explanation struct {
	gravlink.Pair
	g             *gravlink.Graph
	first, second string // the names of U and V
	text          strings.Builder
}

func (e *explanation) linef(format string, args ...any) {
	e.text.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

func (e *explanation) linked() bool { return e.g.HasLink(e.U, e.V) }

func (e *explanation) introduce() {
	withDegree := func(name string, id int64, noun string) string {
		if e.g.TwoSided() { // the two can have one name
			return fmt.Sprintf("%s (%s, %s)", name, e.g.Side(id), count(e.g.Degree(id), noun))
		}
		return fmt.Sprintf("%s (%s)", name, count(e.g.Degree(id), noun))
	}
	if e.g.Directed() {
		verb := map[bool]string{true: "links to", false: "does not link to"}
		e.linef("%s %s %s.", withDegree(e.first, e.U, "neighbour"), verb[e.linked()], withDegree(e.second, e.V, "neighbour"))
		e.linef("%s %s %s.", e.second, verb[e.g.HasLink(e.V, e.U)], e.first)
	} else {
		state := map[bool]string{true: "linked", false: "not linked"}
		e.linef("%s and %s are %s.", withDegree(e.first, e.U, "link"), withDegree(e.second, e.V, "link"), state[e.linked()])
	}
	e.linef("")
}

func (e *explanation) listShared() error {
	shared, err := e.g.CommonNeighbours(e.U, e.V)
	if err != nil || e.g.TwoSided() { // nodes of two sides never share one
		return err
	}
	var names []string
	for _, node := range shared[:min(len(shared), maxListed)] {
		name := e.g.Name(node)
		if strings.Contains(name, ",") {
			name = `"` + name + `"`
		}
		names = append(names, name)
	}
	if len(shared) > maxListed {
		names = append(names, fmt.Sprintf("and %d more", len(shared)-maxListed))
	}
	if len(shared) == 0 {
		e.linef("No shared neighbours.")
	} else {
		e.linef("%s: %s.", count(len(shared), "shared neighbour"), strings.Join(names, ", "))
	}
	return nil
}

func (e *explanation) describeModel(model *ensemble.Model) error {
	x, err := model.Explain(e.U, e.V)
	if err != nil {
		return err
	}
	if x.Linked {
		e.linef("Probability that the link is true: %.6g", x.Probability)
	} else if model.Forecasts() {
		e.linef("Probability of a first link within the horizon: %.6g", x.Probability)
	} else {
		e.linef("Probability that a link is missing: %.6g", x.Probability)
	}
	if len(x.Reasons) > 0 {
		e.linef("What moved the odds most:")
	}
	for _, reason := range x.Reasons {
		factor := fmt.Sprintf("×%.2f", math.Exp(reason.Effect))
		if reason.Effect < 0 {
			factor = fmt.Sprintf("÷%.2f", math.Exp(-reason.Effect))
		}
		e.linef("  %8s  %s", factor, reason.Text)
	}
	if model.Notice() == "" {
		e.linef("On pairs that it had not seen, the model's AUC is %.3f, where 0.5 is chance.", model.AUC())
	}
	if !e.g.TwoSided() {
		e.linef("")
	}
	return e.listShared()
}

func (e *explanation) describeIndex(ctx context.Context, name string, index *baselines.Index) error {
	method, err := lookupMethod(name)
	if err != nil {
		return err
	}
	score, err := index.Score(e.U, e.V)
	if err != nil {
		return err
	}
	shares, err := index.Shares(ctx, e.U, e.V)
	if err != nil {
		return err
	}
	e.linef("Score by %s (%s): %.6g", name, method.Description, score)
	if e.linked() {
		e.linef("The link itself is left out, so that it does not vouch for itself.")
	}
	if err := e.listShared(); err != nil || len(shares) == 0 {
		return err
	}
	e.linef("")
	e.linef("What each neighbour of %s adds:", e.first)
	rows := graphio.NewWriter(&e.text, graphio.Table, "neighbour", "links", "adds", "percent")
	for _, s := range shares[:min(len(shares), maxListed)] {
		_ = rows.Write(graphio.Name(e.g.Name(s.Node)), graphio.Int(e.g.Degree(s.Node)), // Flush returns any error
			graphio.Float(s.Score), graphio.Int(int(100*s.Score/score+0.5)))
	}
	if err := rows.Flush(); err != nil || len(shares) <= maxListed {
		return err
	}
	var rest float64
	for _, s := range shares[maxListed:] {
		rest += s.Score
	}
	e.linef("and %.6g from %d more", rest, len(shares)-maxListed)
	return nil
}
