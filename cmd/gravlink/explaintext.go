package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/methods"
)

// maxListed keeps the explanation of two hubs on one screen.
const maxListed = 20

func (e *explanation) writeText(w io.Writer, method string, s scorer) error {
	e.introduce()
	switch model := s.(type) {
	case *ensemble.Model:
		e.describeModel(model)
	case *ensemble.Next:
		e.linef("Probability of an event within the horizon: %.6g", e.Score)
		e.listFactors()
	case *ensemble.Typed:
		e.linef("Probability that it is true: %.6g", e.Score)
		e.listFactors()
	case *baselines.Index:
		e.describeIndex(method)
	case interface{ Communities() *gravlink.Communities }:
		e.describeLPCA()
	}
	_, err := io.WriteString(w, e.text.String())
	return err
}

func (e *explanation) linef(format string, args ...any) {
	e.text.WriteString(diag.Escape(fmt.Sprintf(format, args...)) + "\n")
}

func (e *explanation) introduce() {
	withDegree := func(id int64, noun string) string {
		if e.g.TwoSided() { // the two can have one name
			side := e.sides[e.g.Side(id)-gravlink.FirstSide]
			return fmt.Sprintf("%s (%s, %s)", e.g.Name(id), side, diag.Count(e.g.Degree(id), noun))
		}
		return fmt.Sprintf("%s (%s)", e.g.Name(id), diag.Count(e.g.Degree(id), noun))
	}
	if e.relation != "" {
		state := map[bool]string{true: "stated", false: "not stated"}
		e.linef("%s %s %s is %s.", e.g.Name(e.U), e.relation, e.g.Name(e.V), state[e.Linked])
	} else if e.g.Directed() {
		verb := map[bool]string{true: "links to", false: "does not link to"}
		e.linef("%s %s %s.", withDegree(e.U, "neighbour"), verb[e.Linked], withDegree(e.V, "neighbour"))
		e.linef("%s %s %s.", e.g.Name(e.V), verb[e.g.HasLink(e.V, e.U)], e.g.Name(e.U))
	} else {
		state := map[bool]string{true: "linked", false: "not linked"}
		e.linef("%s and %s are %s.", withDegree(e.U, "link"), withDegree(e.V, "link"), state[e.Linked])
	}
	e.linef("")
}

func (e *explanation) listShared() {
	shared, _ := e.g.CommonNeighbours(e.U, e.V) // both are nodes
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
	if len(shared) > 0 {
		e.linef("%s: %s.", diag.Count(len(shared), "shared neighbour"), strings.Join(names, ", "))
	} else if !e.g.TwoSided() { // nodes of two sides never share one
		e.linef("No shared neighbours.")
	}
}

func (e *explanation) describeModel(model *ensemble.Model) {
	if e.Linked {
		e.linef("Probability that the link is true: %.6g", e.Score)
	} else if model.Forecasts() {
		e.linef("Probability of a first link within the horizon: %.6g", e.Score)
	} else {
		e.linef("Probability that a link is missing: %.6g", e.Score)
	}
	e.listFactors()
	if model.Notice() == "" {
		e.linef("On pairs that it had not seen, the model's AUC is %.3f, where 0.5 is chance.", model.AUC())
	}
	if !e.g.TwoSided() {
		e.linef("")
	}
	e.listShared()
}

func (e *explanation) listFactors() {
	if e.Score == 0 || e.Score == 1 {
		e.linef("That is certain: %s.", e.Reasons[0].Text)
		return
	} else if len(e.Reasons) == 1 && e.Reasons[0].Effect == 0 { // nothing was learned
		e.linef("It rests on this: %s.", e.Reasons[0].Text)
		return
	} else if len(e.Reasons) > 0 {
		e.linef("What moved the odds most:")
	}
	for _, reason := range e.Reasons {
		factor := fmt.Sprintf("×%.2f", math.Exp(reason.Effect))
		if reason.Effect < 0 {
			factor = fmt.Sprintf("÷%.2f", math.Exp(-reason.Effect))
		}
		e.linef("  %8s  %s", factor, reason.Text)
	}
}

func (e *explanation) describeLPCA() {
	e.listShared()
	if first, second := e.Reasons[0], e.Reasons[1]; second.Family == explain.Community {
		e.linef("LPCA puts %s,", first.Text)
		e.linef("and %s.", second.Text)
	} else {
		e.linef("LPCA puts %s.", first.Text)
	}
	e.linef("")
	for _, r := range e.Reasons {
		switch r.Family {
		case explain.Rule:
			if p := r.Values["probability"]; e.Linked {
				e.linef("LPCA's probability that the link is false: %.6g (score %.6g)", p, 1-p)
			} else {
				e.linef("LPCA's probability that they should be linked: %.6g", p)
			}
			e.linef("  %s", r.Text)
		case explain.Force:
			for symbol, force := range r.Values { // it has one
				e.linef("  %-2s = %-10.8g %s", symbol, force, r.Text)
			}
		}
	}
}

func (e *explanation) describeIndex(name string) {
	method, _ := methods.Lookup(name) // it was fitted
	e.linef("Score by %s (%s): %.6g", name, method.Description, e.Score)
	if e.Linked {
		e.linef("The link itself is left out, so that it does not vouch for itself.")
	}
	e.listShared()
	if len(e.Reasons) == 0 {
		return
	}
	e.linef("")
	e.linef("What each neighbour of %s adds:", e.name(e.U))
	rows, rest := graphio.NewWriter(&e.text, graphio.Table, "neighbour", "links", "adds", "percent"), 0.0
	for i, r := range e.Reasons {
		if node := r.Nodes[2]; i < maxListed {
			_ = rows.Write(graphio.Name(e.g.Name(node)), graphio.Int(e.g.Degree(node)), // a Builder cannot fail
				graphio.Float(r.Effect), graphio.Int(int(100*r.Effect/e.Score+0.5)))
		} else {
			rest += r.Effect
		}
	}
	_ = rows.Flush()
	if len(e.Reasons) > maxListed {
		e.linef("and %.6g from %d more", rest, len(e.Reasons)-maxListed)
	}
}
