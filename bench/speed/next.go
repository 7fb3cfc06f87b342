package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/generate"
)

// next times the command beside missing, and the lists of a basket and of a target beside that of a source.
func (b *bench) next() error {
	report.Header("Log", "`missing --time`, CPU", "`next`", "A node's list: `Model`", "inward", "basket",
		"`Next`", "inward", "basket")
	for _, name := range []string{"uci", "wikipedia", "retail", "flights"} {
		path, err := datasets.Path("timed/" + name + ".csv.gz")
		if err != nil {
			return err
		}
		r, err := measure(min(b.rounds, 3), []string{b.command, "missing", path, "--time", "time"},
			[]string{b.command, "next", path, "--time", "time"})
		if err != nil {
			return err
		}
		log, _, err := graphio.ReadFile(path, graphio.Options{Time: "time"})
		if err != nil {
			return err
		}
		model, modelErr := ensemble.Fit(context.Background(), log)
		next, err := ensemble.FitNext(context.Background(), log)
		if err = cmp.Or(err, modelErr); err != nil {
			return err
		}
		cells := []string{name, duration(r[0].cpu()), times(r[1].cpu() / r[0].cpu())}
		for _, s := range []gravlink.Scorer{model, next} {
			seconds, err := serviceTimes(s)
			if err != nil {
				return err
			}
			cells = append(cells, duration(seconds[0]), times(seconds[1]/seconds[0]), times(seconds[2]/seconds[0]))
		}
		report.Row(cells...)
	}
	return nil
}

// serviceTimes returns the median times of a source's list, a target's, and that of a basket of three.
func serviceTimes(s gravlink.Scorer) (seconds [3]float64, err error) {
	const asked = 101
	ctx, events := context.Background(), slices.Collect(s.Graph().Events())
	for i, ask := range []func(e []gravlink.Event) ([]gravlink.Link, error){
		func(e []gravlink.Event) ([]gravlink.Link, error) { return gravlink.TopMissingFor(ctx, s, e[0].U, 10) },
		func(e []gravlink.Event) ([]gravlink.Link, error) {
			return gravlink.TopMissingFor(ctx, s, e[0].V, 10, gravlink.Inward())
		},
		func(e []gravlink.Event) ([]gravlink.Link, error) {
			return gravlink.TopMissingForBasket(ctx, s, []int64{e[0].V, e[1].V, e[2].V}, 10)
		},
	} {
		var samples []float64
		for j := 0; j < asked && err == nil; j++ {
			began := time.Now()
			_, err = ask(events[j*len(events)/asked:])
			samples = append(samples, time.Since(began).Seconds())
		}
		seconds[i] = median(samples)
	}
	return seconds, err
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// stream applies events one by one to a generated log, and after each asks for its source's list.
func stream() error {
	report.Header("Events known", "Applied", "An event and a list, median", "Mean", "Longest", "Memory",
		"Of a fresh build")
	for _, size := range [][2]int{{100_000, 20_000}, {10_000_000, 20_000}, {1_000_000, 1_000_000}} {
		if err := streamRow(size[0], size[1]); err != nil {
			return err
		}
	}
	return nil
}

func streamRow(known, applied int) error {
	ctx, b := context.Background(), gravlink.Builder{Layers: gravlink.Timed | gravlink.Directed}
	var later []gravlink.Event
	generate.Log((known+applied)/20, known+applied, 1, func(u, v int64, time float64) {
		if int(time) < known {
			b.AddLinkWith(u, v, gravlink.Values{Time: time})
		} else {
			later = append(later, gravlink.Event{U: u, V: v, Time: time})
		}
	})
	log, err := b.Graph()
	if err != nil {
		return err
	}
	next, err := ensemble.FitNext(ctx, log)
	samples := make([]float64, applied)
	for i := 0; i < applied && err == nil; i++ {
		e, began := later[i], time.Now()
		link := gravlink.NamedLink{U: strconv.FormatInt(e.U, 10), V: strconv.FormatInt(e.V, 10),
			Values: gravlink.Values{Time: e.Time}}
		if next, err = next.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{link}}); err == nil {
			_, err = gravlink.TopMissingFor(ctx, next, e.U, 10)
		}
		samples[i] = time.Since(began).Seconds()
	}
	cells := []string{fmt.Sprint(known), fmt.Sprint(applied), duration(median(samples)),
		duration(stat.Mean(samples, nil)), duration(slices.Max(samples))}
	streamed := liveBytes()
	var file bytes.Buffer
	if err = cmp.Or(err, next.Save(&file)); err != nil {
		return err
	}
	fresh, err := ensemble.LoadNext(&file)
	report.Row(append(cells, mebibytes(streamed), times(streamed/liveBytes()))...)
	runtime.KeepAlive(fresh)
	return err
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
