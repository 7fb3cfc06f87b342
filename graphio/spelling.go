package graphio

import (
	"math"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
	"golang.org/x/text/unicode/norm"
)

// usualSpelling composes accents. If asNumber is set, it also turns 12.0 and
// 1e+05, as pandas and R write whole numbers, and full-width digits into integers.
func usualSpelling(name string, asNumber bool) string {
	if asNumber && name != "" && name[0]-'0' <= 9 && strings.ContainsAny(name, ".+") {
		if x, ok := parseDecimal(name); ok && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			return strconv.FormatInt(int64(x), 10)
		}
	}
	if asNumber && name >= "０" && strings.Trim(name, "０１２３４５６７８９") == "" {
		return norm.NFKC.String(name)
	}
	return norm.NFC.String(name)
}

// joinSpellings makes one node of names that differ only in how a program wrote
// them. A name with no such twin stays as it was typed. If keep is set, twins
// are only pointed out.
func joinSpellings(g *gravlink.Graph, in *input, keep bool) (*gravlink.Graph, error) {
	allWhole := true
	for id := range g.NodeIDs() {
		if allWhole = isInteger(usualSpelling(g.Name(id), true)); !allWhole {
			break
		}
	}
	type spelled struct {
		end  int
		name string
	}
	unusual, twins, example := map[spelled]bool{}, map[spelled]bool{}, ""
	for id := range g.NodeIDs() {
		name := g.Name(id)
		if usual := (spelled{endOf(g, id), usualSpelling(name, allWhole)}); usual.name != name {
			if _, err := g.IDOn(sideOf(usual.end), usual.name); err == nil || unusual[usual] {
				twins[usual], example = true, name
			}
			unusual[usual] = true
		}
	}
	if len(twins) == 0 {
		return g, nil
	}
	if keep {
		in.notef(0, "kept the quoted name %+q apart from %+q, which may be the same", example, usualSpelling(example, allWhole))
		return g, nil
	}
	in.notef(0, "joined the spellings of %s, such as %+q and %+q", count(len(twins), "name"), example, usualSpelling(example, allWhole))

	joined := make(map[int64]string, g.NumNodes())
	b := gravlink.Builder{Layers: g.Layers()}
	for id := range g.NodeIDs() {
		name := g.Name(id)
		if usual := usualSpelling(name, allWhole); allWhole || twins[spelled{endOf(g, id), usual}] {
			name = usual
		}
		joined[id] = name
		b.AddNamedNodeOn(g.Side(id), name)
	}
	for e := range eventsOf(g) {
		b.AddNamedLinkWith(joined[e.U], joined[e.V], gravlink.Values{Weight: e.Weight, Time: e.Time})
	}
	if in.report.SelfLoops = g.Dropped().SelfLoops; !g.Timed() { // whose events repeat the repeats
		in.report.Repeats = g.Dropped().Repeats
	}
	return b.Graph()
}

// noteLookalikes points out names that differ only in case, width, spacing or a
// final full stop. They may well be different nodes, so they are not joined.
func noteLookalikes(g *gravlink.Graph, in *input) {
	const maxTypedNodes = 20000 // larger networks are not typed by hand
	if g.NumNodes() > maxTypedNodes {
		return
	}
	seen := make(map[string]string, g.NumNodes())
	for id := range g.NodeIDs() {
		name := g.Name(id)
		key := strconv.Itoa(endOf(g, id)) + strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(norm.NFKC.String(name)), " ", ""), ".")
		if other, ok := seen[key]; ok {
			in.notef(0, "%s and %s are two nodes; if they are one, spell them alike", excerpt(other), excerpt(name))
			return
		}
		seen[key] = name
	}
}
