package layout

import (
	"slices"

	"github.com/gravlink/gravlink/graphio/internal/cell"
)

const relationWords = " relation predicate rel relationship relationtype edgetype linktype interaction type kind "

// findRelation sets the column of the links' types, if the user names one, the header declares one, or the
// table must have one. It comes before the ends are known, so that it is not taken for one.
func (d *detector) findRelation() {
	has := func(name string) bool { return indexOfColumn(d.Header, name) >= 0 }
	switch chosen := d.opt.Relation; {
	case chosen == None:
	case chosen != "" && (!d.opt.NeedsRelation || cell.IsDigits(chosen) || has(chosen)):
		d.Relation = d.findColumn("Relation", chosen)
	case has("head") && has("relation") && has("tail"):
		d.Relation = indexOfColumn(d.Header, "relation")
	case has("subject") && has("predicate") && has("object"):
		d.Relation = indexOfColumn(d.Header, "predicate")
	case d.opt.NeedsRelation && d.Header == nil && d.Width() > 2:
		d.Relation = 1
	case d.opt.NeedsRelation:
		if d.Relation = slices.IndexFunc(d.Header, namesRelation); d.Relation < 0 {
			d.Failf(d.topLine(), "the network's links have types, so each row needs a source, a relation and a target")
		}
	}
}

func namesRelation(name string) bool { return listed(relationWords, Key(name)) }

// findKinds sets the column that could be the types, if none is in use.
func (d *detector) findKinds() {
	switch {
	case d.Relation >= 0:
		d.Kinds = d.Relation
	case d.triples:
		d.Kinds = 1
	default:
		d.Kinds = d.take(func(i int) bool { return namesRelation(d.Name(i)) && !d.Data.isConstant(i) })
	}
}
