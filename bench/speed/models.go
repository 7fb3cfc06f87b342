package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/generate"
)

// A listKind is a way to write and read generated links.
type listKind struct {
	name, prefix string // the prefix goes before each node's number
	graphio.Options
}

var listKinds = []listKind{
	{name: "numbered"},
	{name: "named", prefix: "n"},
	{name: "directed", Options: graphio.Options{Directed: true}},
	{name: "two-sided", Options: graphio.Options{Sides: "two"}},
	{name: "weighted", Options: graphio.Options{Weight: "value"}},
	{name: "timed", Options: graphio.Options{Time: "value"}},
}

// models times loading a saved model, and changing it, against reading its edge list.
func (b *bench) models() error {
	report.Header("Network", "Edge list", "Model file", "Load", "ratio", "Load and answer", "ratio",
		"1,000 changes and answer", "ratio")
	err := eachNetwork(datasets.Large, func(name, path string) error {
		return b.modelRow(name, path, path, graphio.Options{}, b.rounds)
	})
	if err != nil && !errors.Is(err, datasets.ErrUnset) {
		return err
	}
	for _, kind := range listKinds {
		// A model of 50,000 links is moved to the large network, which saves minutes of fitting.
		small, large := filepath.Join(b.folder, "small.csv"), filepath.Join(b.folder, "large.csv")
		if err := errors.Join(kind.write(small, 50_000), kind.write(large, 10_000_000)); err != nil {
			return err
		}
		if err := b.modelRow("10 million links, "+kind.name, small, large, kind.Options, min(b.rounds, 3)); err != nil {
			return err
		}
	}
	return nil
}

func (k listKind) write(path string, links int) error {
	const perNode = 10
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, valued, row := bufio.NewWriterSize(file, 1<<20), k.Weight+k.Time != "", int64(0)
	out.WriteString(map[bool]string{false: "source,target\n", true: "source,target,value\n"}[valued])
	generate.Clustered(links/perNode, perNode, 1, func(u, v int64) {
		line := strconv.AppendInt(append(out.AvailableBuffer(), k.prefix...), u, 10)
		line = strconv.AppendInt(append(append(line, ','), k.prefix...), v, 10)
		if row++; valued {
			line = strconv.AppendInt(append(line, ','), 1+row*7919%100_000, 10)
		}
		out.Write(append(line, '\n'))
	})
	return errors.Join(out.Flush(), file.Close())
}

func (b *bench) modelRow(name, learnFrom, path string, options graphio.Options, rounds int) error {
	saved := filepath.Join(b.folder, "saved.model")
	changes, err := saveModel(saved, learnFrom, path, options)
	if err != nil {
		return err
	}
	var model *ensemble.Model
	seconds, err := medians(rounds,
		func() error {
			model = nil
			_, _, err := graphio.ReadFile(path, options)
			return err
		},
		func() error {
			file, err := os.Open(saved)
			if err != nil {
				return err
			}
			defer file.Close()
			model, err = ensemble.Load(file)
			return err
		},
		func() error { return answer(model, changes.AddLinks[len(changes.AddLinks)-1].U) },
		func() error {
			changed, err := model.Apply(changes)
			if err != nil {
				return err
			}
			return answer(changed, changes.AddLinks[0].U)
		})
	info, statErr := os.Stat(saved)
	if err := errors.Join(err, statErr); err != nil {
		return err
	}
	cells := []string{name, duration(seconds[0]), fmt.Sprintf("%.1f MiB", float64(info.Size())/(1<<20))}
	for _, taken := range []float64{seconds[1], seconds[1] + seconds[2], seconds[3]} {
		cells = append(cells, duration(taken), times(taken/seconds[0]))
	}
	report.Row(cells...)
	return nil
}

// saveModel saves what one network teaches on another, and returns changes for that one.
func saveModel(saved, learnFrom, path string, options graphio.Options) (c gravlink.Changes, err error) {
	teacher, _, teacherErr := graphio.ReadFile(learnFrom, options)
	g, _, err := graphio.ReadFile(path, options)
	if err := errors.Join(teacherErr, err); err != nil {
		return c, err
	}
	model, err := ensemble.Fit(context.Background(), teacher)
	if err == nil {
		model, err = model.On(g)
	}
	if err != nil {
		return c, err
	}
	return someChanges(g), graphio.ReplaceFile(saved, model.Save)
}

// someChanges returns 390 links and 10 nodes to remove, and 600 links to add, a sixth of them of new nodes.
func someChanges(g *gravlink.Graph) (c gravlink.Changes) {
	var links []gravlink.NamedLink
	seen, random := 0, rand.New(rand.NewPCG(1, 1))
	for u, v := range g.Links() {
		if seen++; seen%(g.NumLinks()/1000) == 0 {
			links = append(links, gravlink.NamedLink{U: g.Name(u), V: g.Name(v)})
		}
	}
	random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	c.RemoveLinks = links[:390]
	for _, link := range links[390:400] {
		c.RemoveNodes = append(c.RemoveNodes, gravlink.NamedNode{Name: link.V, Side: gravlink.SecondSide})
	}
	for i, link := range links[400:1000] {
		if link.V = links[i].V; i < 100 {
			link.U = strconv.Itoa(1e9 + i)
		}
		if g.Timed() {
			link.Time = 100_001
		}
		c.AddLinks = append(c.AddLinks, link)
	}
	return c
}

// answer asks for one node's top 10, so that work which a model puts off is counted.
func answer(model *ensemble.Model, name string) error {
	node, _ := model.Graph().IDOn(gravlink.FirstSide, name)
	links, err := gravlink.TopMissingFor(context.Background(), model, node, 10)
	if err == nil && len(links) < 10 {
		return fmt.Errorf("%s gets only %d suggestions", name, len(links))
	}
	return err
}

// medians runs the steps in turn, each with no memory to reuse, and returns their times.
func medians(rounds int, steps ...func() error) ([]float64, error) {
	samples := make([][]float64, len(steps))
	for range rounds {
		for i, step := range steps {
			debug.FreeOSMemory()
			began := time.Now()
			if err := step(); err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], time.Since(began).Seconds())
		}
	}
	seconds := make([]float64, len(steps))
	for i := range samples {
		seconds[i] = median(samples[i])
	}
	return seconds, nil
}
