package ensemble

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/saved"
	"github.com/gravlink/gravlink/internal/stored"
)

// [Load] wraps one of these, unless the reader itself fails.
var (
	ErrNotModel = saved.ErrNotModel
	ErrDamaged  = saved.ErrDamaged // cut short, altered or impossible
	ErrNewer    = saved.ErrNewer
)

// Save writes the model and its graph, with names and layers, in a format that
// every platform and every later version reads. To replace a file only on success:
//
//	graphio.ReplaceFile(path, model.Save)
func (m *Model) Save(w io.Writer) error {
	if err := m.check(); err != nil {
		return err
	}
	if w == nil {
		return fmt.Errorf("%w: the writer is nil", gravlink.ErrArgument)
	}
	text, err := json.Marshal(m.learned)
	if err != nil {
		return err
	}
	return saved.Write(w, text, m.source.Network().Write)
}

// Load reads r to its end, and returns the model that [Model.Save] wrote there.
// It gives the same answers as that one, and its nodes have the same IDs.
func Load(r io.Reader) (*Model, error) {
	if r == nil {
		return nil, fmt.Errorf("%w: the reader is nil", gravlink.ErrArgument)
	}
	l := new(learned)
	var decoding sync.WaitGroup
	var decodeErr error
	net, err := saved.Read(r, func(text []byte) {
		decoding.Add(1)
		go func() {
			defer decoding.Done()
			decodeErr = stored.Decode(text, l)
		}()
	})
	if decoding.Wait(); err != nil {
		return nil, err
	}
	var m *Model
	if err = decodeErr; err == nil {
		m, err = l.restore(net)
	}
	switch {
	case err == nil:
		return m, nil
	// The checksums held, so a later version wrote these names.
	case errors.Is(err, evidence.ErrNoColumn), strings.HasPrefix(err.Error(), "json: unknown field"):
		return nil, fmt.Errorf("%w: %v", ErrNewer, err)
	}
	return nil, fmt.Errorf("%w: %v", ErrDamaged, err)
}

// restore trusts nothing in l: what passes here must be safe to score with.
func (l *learned) restore(net *csr.Network) (*Model, error) {
	const mostColumns = 256
	if !(l.MissingShare > 0 && l.MissingShare < 1 && l.FalseShare > 0 && l.FalseShare < 1) {
		return nil, errors.New("its assumed shares are impossible")
	}
	if len(l.Columns) == 0 || len(l.Columns) > mostColumns {
		return nil, fmt.Errorf("it has %d columns of evidence", len(l.Columns))
	}
	for _, err := range []error{l.Evidence.Validate(), l.Sampling.Validate(), l.Strays.Validate(), l.Newcomers.validate(mostColumns)} {
		if err != nil {
			return nil, err
		}
	}
	if l.Odds != nil {
		if err := l.Odds.Validate(len(l.Columns)); err != nil {
			return nil, err
		}
	}
	if l.Forecast != nil {
		if err := l.Forecast.Validate(len(l.Columns)); err != nil {
			return nil, err
		}
	}
	if l.Odds == nil && l.BadNodes != nil {
		return nil, errors.New("it knows of bad nodes but not of links")
	}
	m, err := l.on(net)
	if err != nil {
		return nil, err
	}
	return m, l.BadNodes.Validate(m.source.GlanceWidth())
}
