package main

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gravlink/gravlink"
)

// result is the median of each figure that a program printed, its wall time
// among them, and its answer.
type result struct {
	figures map[string]float64
	links   []gravlink.Link
}

func (r result) load() float64 { return r.figures["load"] }
func (r result) rank() float64 { return r.figures["rank"] }
func (r result) wall() float64 { return r.figures["wall"] }
func (r result) peak() float64 { return r.figures["peak"] }
func (r result) cpu() float64  { return r.figures["cpu"] }

// resident is the peak memory of a program that does not report its own.
func (r result) resident() float64 { return r.figures["resident"] }

// measure runs the programs in turn, so that a busy spell slows all of them.
func measure(rounds int, programs ...[]string) ([]result, error) {
	results, samples := make([]result, len(programs)), make([]map[string][]float64, len(programs))
	for i := range programs {
		results[i].figures, samples[i] = map[string]float64{}, map[string][]float64{}
	}
	for range rounds {
		for i, program := range programs {
			var stdout, stderr bytes.Buffer
			process := exec.Command(program[0], program[1:]...)
			process.Stdout, process.Stderr = &stdout, &stderr
			began := time.Now()
			if err := process.Run(); err != nil {
				return nil, fmt.Errorf("%v: %w\n%s", program, err, &stderr)
			}
			samples[i]["wall"] = append(samples[i]["wall"], time.Since(began).Seconds())
			state := process.ProcessState
			samples[i]["cpu"] = append(samples[i]["cpu"], (state.UserTime() + state.SystemTime()).Seconds())
			kibibytes := reflect.ValueOf(state.SysUsage()).Elem().FieldByName("Maxrss") // which only Unix has
			samples[i]["resident"] = append(samples[i]["resident"], 1024*float64(kibibytes.Int()))
			words := strings.Fields(stderr.String())
			for w := 1; w < len(words); w++ {
				if value, err := strconv.ParseFloat(words[w], 64); err == nil {
					samples[i][words[w-1]] = append(samples[i][words[w-1]], value)
				}
			}
			if stdout.Len() < 1<<20 { // longer answers are not compared
				results[i].links = parseLinks(stdout.String())
			}
		}
	}
	for i := range programs {
		for name, values := range samples[i] {
			slices.Sort(values)
			results[i].figures[name] = values[len(values)/2]
		}
	}
	return results, nil
}

func parseLinks(text string) (links []gravlink.Link) {
	for line := range strings.Lines(text) {
		var l gravlink.Link
		if _, err := fmt.Sscanf(line, "%d,%d,%g", &l.U, &l.V, &l.Score); err == nil {
			links = append(links, l)
		}
	}
	return links
}

// agree allows for sums taken in another order, which may reorder ties: the
// scores must match place by place, and each pair above the last tie must be in both.
func agree(who string, got, want []gravlink.Link) error {
	const tolerance = 1e-12
	if len(got) != len(want) || len(want) == 0 {
		return fmt.Errorf("%s lists %d links, and the baseline %d", who, len(got), len(want))
	}
	for i, link := range want {
		same := func(l gravlink.Link) bool { return l.U == link.U && l.V == link.V }
		if math.Abs(got[i].Score-link.Score) > tolerance*link.Score ||
			link.Score > want[len(want)-1].Score*(1+tolerance) && !slices.ContainsFunc(got, same) {
			return fmt.Errorf("%s disagrees with the baseline at place %d: %v against %v", who, i+1, got[i], link)
		}
	}
	return nil
}
