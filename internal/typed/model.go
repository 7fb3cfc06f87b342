package typed

import (
	"errors"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/stored"
)

// Model is what a knowledge graph teaches. It is plain data, and holds nothing of any node.
// The zero value ranks by frequency alone.
type Model struct {
	Relations, Columns []string
	Rules              stored.Packed[int32]   // each a relation, and then a path. Columns count as further relations.
	Confidences        stored.Packed[float32] // of each rule
	WalkSteps          int
	Odds               *learn.Model // nil if there were too few examples
}

func (m *Model) setRules(rules [][]rule) {
	for relation, own := range rules {
		for _, r := range own {
			m.Rules = append(append(m.Rules, int32(relation)), r.path[:]...)
			for _, c := range r.confidence {
				m.Confidences = append(m.Confidences, c[:]...)
			}
		}
	}
}

// Validate refuses a loaded Model that could not score the facts of a network.
func (m *Model) Validate(net *csr.Network) error {
	steps := 2 * (len(m.Relations) + len(m.Columns))
	if net.Facts() == nil || len(m.Columns) > csr.MaxRelations || len(m.Rules)%(1+longestRule) != 0 ||
		len(m.Rules)/(1+longestRule)*2*classes != len(m.Confidences) ||
		slices.ContainsFunc(m.Rules, func(x int32) bool { return x < 0 || int(x) > steps }) ||
		slices.ContainsFunc(m.Confidences, func(x float32) bool { return !(x >= 0 && x <= 1) }) ||
		m.WalkSteps < 0 || m.WalkSteps > longestWalk {
		return errors.New("its rules are impossible")
	} else if m.Odds == nil {
		return nil
	}
	return m.Odds.Validate(width)
}

// rulesOn returns the rules whose relations a source has, in its numbering.
func (m *Model) rulesOn(s *source) [][]rule {
	facts := s.net.Facts()
	rules, places := make([][]rule, len(facts.Relations)), map[int32]int32{}
	for r, name := range m.Relations {
		if own, ok := facts.Relation(name); ok {
			places[int32(r)] = own
		}
	}
	for i := range m.Columns {
		places[int32(len(m.Relations)+i)] = int32(len(facts.Relations) + i)
	}
	for i := range len(m.Rules) / (1 + longestRule) {
		fields := m.Rules[i*(1+longestRule):]
		relation, ok := places[fields[0]]
		r := rule{path: path(fields[1:])}
		for k, s := range r.path[:r.length()] {
			place, isKnown := places[(s-1)/2]
			r.path[k], ok = 2*place+(s-1)&1+1, ok && isKnown
		}
		for class := range r.confidence {
			copy(r.confidence[class][:], m.Confidences[(i*classes+class)*2:])
		}
		if ok && int(relation) < len(rules) {
			rules[relation] = append(rules[relation], r)
		}
	}
	return rules
}
