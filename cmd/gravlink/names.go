package main

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/gravlink/gravlink"
)

// findNode returns the ID of a named node, or an error with the nearest names.
func findNode(g *gravlink.Graph, name string) (int64, error) {
	if id, err := g.ID(name); err == nil {
		return id, nil
	}
	for _, form := range [...]norm.Form{norm.NFC, norm.NFD} { // an accent has two spellings that look the same
		if id, err := g.ID(form.String(name)); err == nil {
			return id, nil
		}
	}
	names := func(yield func(string) bool) {
		for id := range g.NodeIDs() {
			if !yield(g.Name(id)) {
				return
			}
		}
	}
	return 0, fmt.Errorf("%w %q; %s", gravlink.ErrUnknownNode, name, nearestNames(name, names))
}

// findPair returns the IDs of two different named nodes, for a command that
// takes more arguments than FILE.
func (a *app) findPair(g *gravlink.Graph, first, second string) (p gravlink.Pair, err error) {
	if p.U, err = findNode(g, first); err == nil {
		p.V, err = findNode(g, second)
	}
	if err != nil && a.usedSample { // most likely an argument was left out
		return p, misusef("%w; no FILE was given, so the network is Les Misérables", err)
	} else if err == nil && p.U == p.V {
		return p, fmt.Errorf("%w, not %q twice", gravlink.ErrSameNode, first)
	}
	return p, err
}

// nearestNames says which names are most like a mistyped one, ignoring case.
func nearestNames(typed string, names iter.Seq[string]) string {
	const shown = 3
	type candidate struct {
		name     string
		distance int
	}
	typed = comparisonForm(typed)
	var best []candidate
	for name := range names {
		form := comparisonForm(name)
		distance := levenshtein.ComputeDistance(typed, form)
		if len(typed) > 2 && strings.Contains(form, typed) { // such as a surname alone
			distance = min(distance, 1)
		}
		if len(best) < shown || distance < best[shown-1].distance {
			best = append(best, candidate{name, distance})
			slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
			best = best[:min(len(best), shown)]
		}
	}
	var quoted []string
	for _, c := range best {
		if c.distance <= best[0].distance+1 {
			quoted = append(quoted, strconv.Quote(c.name))
		}
	}
	return "nearest: " + strings.Join(quoted, ", ")
}

// comparisonForm cuts a name short, since edit distance is quadratic in length.
func comparisonForm(name string) string {
	const maxBytes = 200
	return strings.ToLower(name[:min(len(name), maxBytes)])
}
