// Package names finds nodes by their names as people type them, and says which
// names were probably meant.
package names

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Find is [gravlink.Graph.ID], but takes both Unicode spellings of an accent,
// which look the same. A name that is not there gives an [*UnknownError].
func Find(g *gravlink.Graph, name string) (int64, error) { return FindOn(g, gravlink.NoSide, name) }

// FindOn is [Find] within one side, as [gravlink.Graph.IDOn] is.
func FindOn(g *gravlink.Graph, side gravlink.Side, name string) (int64, error) {
	id, err := g.IDOn(side, name)
	for _, form := range [...]norm.Form{norm.NFC, norm.NFD} {
		if errors.Is(err, gravlink.ErrUnknownNode) && !form.IsNormalString(name) {
			id, err = g.IDOn(side, form.String(name))
		}
	}
	if errors.Is(err, gravlink.ErrUnknownNode) {
		return 0, &UnknownError{Name: name, Side: side, g: g}
	}
	return id, err
}

// UnknownError is a name that no node has. It wraps [gravlink.ErrUnknownNode].
// Making one is cheap; its message and Nearest read every name of the graph.
type UnknownError struct {
	Name string
	Side gravlink.Side // where it was looked for
	g    *gravlink.Graph
}

// Nearest returns the names that are most like the unknown one.
func (e *UnknownError) Nearest() []string {
	return Nearest(e.Name, func(yield func(string) bool) {
		for id := range e.g.NodeIDs() {
			if (e.Side == gravlink.NoSide || !e.g.TwoSided() || e.g.Side(id) == e.Side) && !yield(e.g.Name(id)) {
				return
			}
		}
	})
}

func (e *UnknownError) Error() string {
	message := fmt.Sprintf("%v %q", gravlink.ErrUnknownNode, e.Name)
	if e.g.TwoSided() && e.Side != gravlink.NoSide {
		message += " on the " + e.Side.String()
	}
	separator := "; nearest: "
	for _, name := range e.Nearest() {
		message, separator = message+separator+strconv.Quote(name), ", "
	}
	return message
}

func (e *UnknownError) Unwrap() error { return gravlink.ErrUnknownNode }

// Nearest returns up to three of the names, those most like a mistyped one, ignoring case.
func Nearest(typed string, names iter.Seq[string]) []string {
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
	var nearest []string
	for _, c := range best {
		if c.distance <= best[0].distance+1 {
			nearest = append(nearest, c.name)
		}
	}
	return nearest
}

// comparisonForm cuts a name short, since edit distance is quadratic in length.
func comparisonForm(name string) string {
	const maxBytes = 200
	return strings.ToLower(name[:min(len(name), maxBytes)])
}

// FindRelation returns a relation as a typed graph spells it. One that is not there gives an error with the
// nearest names, which wraps [gravlink.ErrUnknownRelation].
func FindRelation(g *gravlink.Graph, name string) (string, error) {
	for _, spelling := range [...]string{name, norm.NFC.String(name), norm.NFD.String(name)} {
		if !g.Typed() {
			break
		} else if _, ok := (*csr.Network)(g).Facts().Relation(spelling); ok {
			return spelling, nil
		}
	}
	return "", unknownRelation{name, g}
}

// unknownRelation looks for the nearest names only if it is printed.
type unknownRelation struct {
	name string
	g    *gravlink.Graph
}

func (e unknownRelation) Unwrap() error { return gravlink.ErrUnknownRelation }

func (e unknownRelation) Error() string {
	if !e.g.Typed() {
		return fmt.Sprintf("%v %q: the links have no types", e.Unwrap(), e.name)
	}
	nearest := csr.Map(Nearest(e.name, slices.Values(e.g.Relations())), strconv.Quote)
	return fmt.Sprintf("%v %q; nearest: %s", e.Unwrap(), e.name, strings.Join(nearest, ", "))
}
