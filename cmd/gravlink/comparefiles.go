package main

// The files of compare: the answers in --test, and other tools' scores.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// loadTest returns the test that --test gives: 1 against 0 if it has labels, and otherwise its links.
func (a *app) loadTest(c *comparison, g *gravlink.Graph) (eval.Option, error) {
	in, second := &a.input, *a // which reads the file as the same kind of network, whatever it looks like alone
	second.input.nodePaths, second.labels.path, second.input.Sides = nil, "", "one"
	if g.TwoSided() {
		second.input.Sides = "two"
	}
	if c.testPath == "-" { // it is read twice
		text, err := io.ReadAll(a.stdin)
		if err != nil {
			return eval.Option{}, err
		}
		a.stdin, second.stdin = bytes.NewReader(text), bytes.NewReader(text)
	}
	layout := withColumnFlag(graphio.Options{
		Separator: in.Separator, Header: in.Header, Columns: in.Columns, Extensions: in.Extensions, Spell: in.Spell,
	}, "LinkIf", "--test-labels")
	list, err := a.readPairs(c.testPath, &layout, true, false)
	if err != nil && c.testLabels != "" {
		return eval.Option{}, err
	} else if err == nil && c.testLabels != "none" && a.isLabelled(*c, list) {
		c.perNode = c.perNode && c.perNodeGiven
		return a.labelledTest(c, g, list)
	}
	if err == nil && list.Columns == nil {
		second.input.Weight, second.input.MinWeight, second.input.LinkIf = "", nil, ""
		second.input.Time, second.input.DateOrder = "", ""
	}
	links, err := second.loadTestLinks(*c, g, in.report)
	return eval.TestLinks(links), err
}

// isLabelled reports whether a test file has labels. A later snapshot has not, although it may have a column of
// ones, or one of yes and no that the network's own file has too and leaves unused.
func (a *app) isLabelled(c comparison, list *pairList) bool {
	column, err := list.LabelColumn(c.testLabels)
	if err != nil || c.testLabels != "" {
		return !errors.Is(err, graphio.ErrNoLabels)
	}
	varies := slices.ContainsFunc(column.Cells, func(c graphio.Cell) bool {
		return !c.IsEmpty() && c.String() != column.Cells[0].String()
	})
	if c.task == eval.Spurious {
		return varies || !strings.EqualFold(column.Name, "weight")
	}
	return varies && !slices.ContainsFunc(a.input.report.Roles, func(own graphio.Column) bool {
		return own.Name == column.Name && own.Example != "" && (own.Role == graphio.Unused || a.input.Weight == "none")
	})
}

func (a *app) labelledTest(c *comparison, g *gravlink.Graph, list *pairList) (eval.Option, error) {
	if _, _, err := list.find(g, true); err != nil {
		return eval.Option{}, err
	}
	labels, err := list.Labels(g, c.testLabels, true)
	if err != nil && c.testLabels == "" {
		return eval.Option{}, fmt.Errorf("%w; if the file has no labels, add --test-labels none", err)
	} else if err != nil {
		return eval.Option{}, err
	}
	split, err := eval.NewSplit(g, c.task, eval.TestLabels(labels))
	if err != nil {
		return eval.Option{}, fmt.Errorf("--test %s: %w; if it has no labels, add --test-labels none", c.testPath, err)
	}
	counts, others := [2]int{len(split.Positives()), len(split.Negatives())}, "links already"
	if c.task == eval.Spurious {
		counts, others = [2]int{counts[1], counts[0]}, "not in the network"
	}
	column, _ := list.LabelColumn(c.testLabels) // Labels has found it
	c.labelled = true
	a.console.notef("testing %d confirmed against %d refuted, by column %s; left out %d that are %s, or settled in it",
		counts[0], counts[1], column, len(labels)-counts[0]-counts[1], others)
	return eval.TestLabels(labels), nil
}

// loadTestLinks reads --test as a network, and matches it with g, whose file had the report.
func (a *app) loadTestLinks(c comparison, g *gravlink.Graph, report graphio.Report) ([]gravlink.Pair, error) {
	other, err := a.loadGraph([]string{c.testPath})
	if err != nil {
		return nil, err
	}
	own := a.input.report
	if a.input.report = report; a.input.Columns == nil && a.swapsColumns(g, own) {
		return nil, fmt.Errorf("--test %s has the network's columns the other way round; add --columns %s,%s",
			c.testPath, report.Columns[0], report.Columns[1])
	}
	match := eval.MatchLinks(g, other)
	links, others, why := match.New, match.Shared, "already in the network"
	if c.task == eval.Spurious {
		links, others, why = match.Shared, match.New, "not in the network"
	}
	skipped := fmt.Sprintf("left out %d %s and %d with an unknown node", len(others), why, match.Unknown)
	if len(links) == 0 {
		return nil, fmt.Errorf("--test %s has no link to test on: %s", c.testPath, skipped)
	}
	a.console.notef("testing on %s; %s", diag.Count(len(links), "link"), skipped)
	return links, nil
}

// loadScores returns a method for each file of --scores, and says how much of the test it covers.
func (a *app) loadScores(c comparison, g *gravlink.Graph, test []eval.Option) (list []eval.Method, err error) {
	for _, path := range c.scorePaths {
		layout := withColumnFlag(*c.scoreLayout, "Weight", "--scores-column")
		file, err := a.readPairs(path, &layout, true, false)
		if err != nil {
			return nil, err
		}
		if _, _, err = file.find(g, true); err != nil {
			return nil, err
		}
		links, err := file.Scores(g, c.scoreColumn, true)
		split, splitErr := eval.NewSplit(g, c.task, test...)
		if err = cmp.Or(err, splitErr); err != nil {
			return nil, err
		}
		tested, inTest := map[gravlink.Pair]bool{}, 0
		for _, p := range append(split.Positives(), split.Negatives()[:len(split.Negatives())*csr.One(c.labelled)]...) {
			tested[p] = true
		}
		for _, l := range links {
			inTest += csr.One(tested[gravlink.Pair{U: l.U, V: l.V}] || !g.Directed() &&
				tested[gravlink.Pair{U: l.V, V: l.U}])
		}
		if inTest == len(links) && (c.perNode || !c.labelled) {
			return nil, fmt.Errorf("--scores %s has only pairs of the test, which gives its answers away "+
				"in a list of all pairs; give the tool's own list, or a test with labels and no --per-node", path)
		} else if inTest < len(tested) {
			a.console.notef("%s has no score for %d of the test's %d pairs, which come last in its list",
				file.report.File, len(tested)-inTest, len(tested))
		}
		list = append(list, eval.Method{Name: filepath.Base(file.report.File), Fit: eval.Scores(links)})
	}
	return list, nil
}

// withColumnFlag has messages name another flag for one option.
func withColumnFlag(layout graphio.Options, option, flag string) graphio.Options {
	spell := layout.Spell
	layout.Spell = func(s graphio.Setting) string {
		if s.Option == option {
			return flag
		}
		return spell(s)
	}
	return layout
}
