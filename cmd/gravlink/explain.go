package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/names"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [FILE] A [RELATION] B",
		Short: "Say why a pair of nodes has its score",
		Example: `  gravlink explain Cosette Gavroche
  gravlink explain links.csv --method ra ann bob
  gravlink explain links.csv --format jsonl ann bob
  gravlink explain facts.tsv aspirin treats headache
  gravlink explain links.csv -- -5 7`,
		Args: arguments(2, 4),
		RunE: func(cmd *cobra.Command, args []string) error {
			count := 2 + csr.One(len(args) == 4)
			if len(args) == 3 && a.model.path != "" { // the first is a FILE, unless the model is of facts
				if err := a.readModel(); err != nil {
					return err
				} else if _, isTyped := a.model.loaded.(*ensemble.Typed); isTyped {
					count = 3
				}
			}
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				return a.explain(cmd.Context(), w, args[:len(args)-count], args[len(args)-count:])
			})
		},
	}
	a.addMethodFlags(cmd)
	a.addNextFlag(cmd)
	cmd.Flags().Func("format", "write `text|jsonl` (default text)", func(name string) error {
		if a.format = graphio.OutputFormat(strings.ToLower(name)); a.format != "text" && a.format != graphio.JSONLines {
			return errors.New("expected text or jsonl")
		}
		return nil
	})
	return cmd
}

func (a *app) explain(ctx context.Context, w io.Writer, files, words []string) error {
	g, err := a.loadGraph(files)
	if err != nil {
		return err
	} else if len(words) == 3 && !a.usesTypes(g) {
		return misusef("%q would be A RELATION B, which only auto explains, on a network with types", words)
	} else if len(words) == 2 && a.usesTypes(g) {
		return misusef("the links have types, so give A RELATION B, after a FILE or --model")
	}
	e, first, second := explanation{g: g, sides: a.input.report.Headings()}, words[0], words[len(words)-1]
	if e.Pair, err = a.findPair(g, first, second); err != nil {
		var swapErr error
		if e.Pair, swapErr = a.findPair(g, second, first); swapErr != nil { // two sides may be typed in either order
			return err
		}
	}
	if len(words) == 3 {
		if e.relation, err = names.FindRelation(g, words[1]); err != nil {
			return err
		}
	}
	s, err := a.fit(ctx, g)
	if err != nil {
		return err
	}
	if e.Explanation, err = explain.New(s, e.name).ExplainFact(ctx, e.U, e.relation, e.V); err != nil {
		return err
	}
	if a.outputFormat() == graphio.JSONLines {
		return e.writeJSONLines(w)
	}
	return e.writeText(w, a.method.Name, s)
}

// An explanation is what explain prints about one pair.
type explanation struct {
	explain.Explanation
	gravlink.Pair
	g        *gravlink.Graph
	sides    [2]string
	relation string // of a fact
	text     strings.Builder
}

// name says the side too, if the other has a node of the same name.
func (e *explanation) name(id int64) string {
	net := (*csr.Network)(e.g)
	u, _ := net.Find(id) // it comes from a reason
	return diag.Escape(net.Name(u) + net.SideIfShared(u, e.sides))
}

// A reasonRecord is one line of explain --format jsonl.
type reasonRecord struct {
	Source   string              `json:"source"`
	Relation string              `json:"relation,omitempty"`
	Target   string              `json:"target"`
	Linked   bool                `json:"linked"`
	Score    float64             `json:"score"`
	Family   string              `json:"family"`
	Nodes    []string            `json:"nodes"`
	Values   map[string]*float64 `json:"values"`
	Effect   *float64            `json:"effect"`
	Text     string              `json:"text"`
}

func (e *explanation) writeJSONLines(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for _, r := range e.Reasons {
		record := reasonRecord{
			Source: e.g.Name(e.U), Relation: e.relation, Target: e.g.Name(e.V), Linked: e.Linked, Score: e.Score,
			Family: r.Family, Values: map[string]*float64{}, Effect: finiteOrNil(r.Effect), Text: r.Text,
		}
		for _, id := range r.Nodes {
			record.Nodes = append(record.Nodes, e.g.Name(id))
		}
		for name, value := range r.Values {
			record.Values[name] = finiteOrNil(value)
		}
		if err := out.Encode(record); err != nil {
			return err
		}
	}
	return nil
}

func finiteOrNil(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
