package ensemble

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Features is a row for each of some pairs, for a model of your own.
type Features struct {
	*mat.Dense // empty if there are no pairs
	// Names are those of the columns, such as "common neighbours/count". They follow the graph's layers,
	// and can change between releases. Without direction or sides, the "first" end is that of higher degree.
	Names []string
}

// Features returns those that the model's learners see, before any scaling. A link has the features
// that its pair would have without it, so links and unlinked pairs can be compared, and neither gives its label
// away. Of the options it takes [Workers] and [Progress]. It needs 12 bytes a value.
func (m *Model) Features(ctx context.Context, pairs []gravlink.Pair, options ...Option) (Features, error) {
	job, err := jobOf(ctx, m.check(), "Features", options)
	if err != nil {
		return Features{}, err
	}
	ends := make([]csr.Pair, len(pairs))
	for i, p := range pairs {
		if ends[i], err = m.source.Network().Ends(p.U, p.V); err != nil {
			return Features{}, fmt.Errorf("pair %d: %w", i, err)
		}
	}
	rows, _, err := m.source.Describe(ctx, job, ends)
	if err != nil {
		return Features{}, err
	}
	f := Features{new(mat.Dense), slices.Clone(m.source.Columns())}
	if len(pairs) > 0 {
		values := csr.Map(rows.Values, func(x float32) float64 { return float64(x) })
		f.Dense = mat.NewDense(len(pairs), rows.Width, values)
	}
	return f, nil
}
