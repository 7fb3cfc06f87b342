package network

import (
	"sync"

	"github.com/gravlink/gravlink"
)

// A builder feeds a gravlink.Builder, whose graph is the same in any order.
// Looking names up takes as long as parsing them, so that is done in batches on a second core.
type builder struct {
	b           gravlink.Builder
	next, spare []namedLink
	busy        sync.WaitGroup
	started     bool // a batch, since the last wait
}

type namedLink struct {
	u, v   string
	values gravlink.Values
}

// idle returns the Builder once no batch is using it.
func (b *builder) idle() *gravlink.Builder {
	if b.started {
		b.busy.Wait()
		b.started = false
	}
	return &b.b
}

func (b *builder) add(u, v Node, values gravlink.Values) {
	const batchLinks = 4096
	if u.Name == "" && v.Name == "" {
		b.idle().AddLinkWith(u.ID, v.ID, values)
	} else if b.next = append(b.next, namedLink{u.String(), v.String(), values}); len(b.next) == batchLinks {
		b.flush()
	}
}

func (b *builder) flush() {
	target, batch := b.idle(), b.next
	b.next, b.spare, b.started = b.spare[:0], batch, true
	b.busy.Go(func() {
		for _, l := range batch {
			target.AddNamedLinkWith(l.u, l.v, l.values)
		}
	})
}

// finish returns the Builder with every link.
func (b *builder) finish() *gravlink.Builder {
	b.flush()
	return b.idle()
}
