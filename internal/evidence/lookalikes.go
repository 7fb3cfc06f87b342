package evidence

import (
	"fmt"

	"github.com/gravlink/gravlink/internal/csr"
)

// lookAlikes is the neighbourhood similarity between one end and the other end's neighbours.
func lookAlikes(p *Plane) family {
	return family{
		name: p.prefix + "look-alikes",
		end: append(columns(nil, "covered"), columns(overlapNoise, "best", "next best", "mean",
			"best resource", "best share", "vote", "sharp vote", "sharpest vote", "best ally")...),
		fillEnd: func(at *visit, out []float32) {
			s := at.on(p)
			put(out, ratio(s.covered, s.dv), s.best, s.nextBest, ratio(s.overlap, s.dv),
				s.bestResource, s.bestShare, s.votes[0], s.votes[1], s.votes[2], s.bestCommon)
		},
		explain: func(t explainer) string { return explainLookAlike(t, p) },
	}
}

func explainLookAlike(t explainer, p *Plane) string {
	end := csr.One(t.end(1, "best") > t.end(0, "best"))
	s := t.from(end, p)
	if s.best == 0 {
		return "neither is linked to a node that resembles the other"
	}
	// The arguments are the first end, the second, the look-alike and the overlap.
	sentences := [2]string{
		"%[2]s is linked to %[3]s, whose neighbours overlap those of %[1]s by %.0[4]f%%",
		"%[1]s is linked to %[3]s, whose neighbours overlap those of %[2]s by %.0[4]f%%",
	}
	if p.directed() {
		sentences = [2]string{
			"%[3]s links to %[2]s, and its targets overlap those of %[1]s by %.0[4]f%%",
			"%[1]s links to %[3]s, and nodes that link to %[3]s also link to %[2]s (an overlap of %.0[4]f%%)",
		}
	} else if t.net.TwoSided() {
		sentences = [2]string{
			"%[3]s chose %[2]s, and its choices overlap those of %[1]s by %.0[4]f%%",
			"%[1]s chose %[3]s, and those who chose %[3]s also chose %[2]s (an overlap of %.0[4]f%%)",
		}
	}
	return fmt.Sprintf(sentences[end], t.names[0], t.names[1], t.mention(p.original(s.closest)), 100*s.best)
}
