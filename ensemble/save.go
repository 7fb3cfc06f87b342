package ensemble

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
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
	return m.learned.save(w, m.source.Network())
}

func (l *learned) save(w io.Writer, net *csr.Network) error {
	if w == nil {
		return fmt.Errorf("%w: the writer is nil", gravlink.ErrArgument)
	}
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return saved.Write(w, text, net.Write)
}

// Load reads r to its end, and returns the model that [Model.Save] wrote there. Its
// nodes have the same IDs, and it gives the same answers as that one. A file of an
// earlier format is the exception: see [Model.Refitted].
func Load(r io.Reader) (*Model, error) { return loadAs[*Model](r, "typed links, for LoadTyped") }

// LoadTyped is [Load] for what [Typed.Save] wrote.
func LoadTyped(r io.Reader) (*Typed, error) {
	return loadAs[*Typed](r, "links without types, for Load")
}

func loadAs[M *Model | *Typed](r io.Reader, otherwise string) (M, error) {
	loaded, err := LoadAny(r)
	m, ok := loaded.(M)
	if err == nil && !ok {
		err = fmt.Errorf("%w: the file has a model of %s", gravlink.ErrInapplicable, otherwise)
	}
	return m, err
}

// LoadAny returns the [*Model] or the [*Typed] that a file has.
func LoadAny(r io.Reader) (any, error) {
	l, net, err := read(r)
	if err != nil {
		return nil, err
	} else if l.Typed != nil {
		return newTyped(l, net), nil
	}
	var m *Model
	if l.Columns != nil {
		m, err = l.restore(net)
	} else if m, err = l.refit(net); err == nil && l.Next != nil { // of an earlier format, or from Next.Save
		m.learned.Next, m.refitted = l.Next, l.isOld
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %v", ErrDamaged, err)
	}
	return m, nil
}

// read returns a file's parts. It checks the settings, and the forecast of events.
func read(r io.Reader) (*learned, *csr.Network, error) {
	if r == nil {
		return nil, nil, fmt.Errorf("%w: the reader is nil", gravlink.ErrArgument)
	}
	l := new(learned)
	var decoding sync.WaitGroup
	var decodeErr error
	net, err := saved.Read(r, func(version uint32, text []byte) {
		if version == 1 {
			decodeErr, l.isOld = l.decodeVersion1(text), true
			return
		}
		decoding.Go(func() {
			if decodeErr = stored.Decode(text, l); decodeErr == nil && l.Columns == nil && l.Next == nil &&
				l.Typed == nil {
				decodeErr = errors.New("it has learned nothing")
			}
		})
	})
	if decoding.Wait(); err != nil {
		return nil, nil, err
	}
	if err = cmp.Or(decodeErr, l.settings().check()); err == nil && l.Next != nil {
		err = l.Next.Loaded().Validate(net)
	} else if net.Timed() { // of an earlier format
		l.deferNext(net.Unlabelled())
	}
	if err == nil && l.Typed != nil {
		err = l.Typed.Validate(net)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %v", ErrDamaged, err)
	}
	return l, net, nil
}

// restore trusts nothing in l: what passes here must be safe to score with.
func (l *learned) restore(net *csr.Network) (*Model, error) {
	if err := cmp.Or(l.Evidence.Validate(), l.Sampling.Validate(), l.Strays.Validate()); err != nil {
		return nil, err
	}
	source := evidence.New(par.Job{}, net, l.Evidence)
	if !slices.Equal(l.Columns, source.Columns()) || len(l.Screens) != len(source.Planes()) ||
		len(l.Fingerprint.Columns) != len(l.fingerprintOf(source, 0).Columns) {
		return nil, errors.New("it was learned on another kind of network")
	}
	if l.Missing == nil && l.BadNodes != nil || !stored.Moderate(l.UsualAgainst) ||
		l.FirstLinks != nil && !(l.Renewal > 0 && stored.Moderate(l.Renewal)) {
		return nil, errors.New("its parts do not fit together")
	}
	m := newModel(l, source)
	err := cmp.Or(l.BadNodes.Loaded().Validate(source.CheapWidth()), l.Students.Loaded().Validate(source))
	for _, t := range m.tasks {
		err = cmp.Or(err, t.model.Validate(t.source))
	}
	return m, err
}
