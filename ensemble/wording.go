package ensemble

import (
	"fmt"

	"github.com/gravlink/gravlink/internal/evidence"
)

// wording puts the evidence on one pair into plain words.
type wording struct {
	row       *evidence.Row
	high, low string
	linked    bool
}

func count(n float32, thing string) string {
	switch {
	case n < 0.5:
		return "no " + thing + "s"
	case n < 1.5:
		return "1 " + thing
	}
	return fmt.Sprintf("%.0f %ss", n, thing)
}

func (w wording) of(family evidence.Family) string {
	row, other := w.row, ""
	high, low := row[evidence.High:], row[evidence.Low:]
	if w.linked {
		other = "other "
	}
	switch family {
	case evidence.Degrees:
		return fmt.Sprintf("%s has %s and %s has %s", w.high, count(high[evidence.Degree], other+"link"), w.low, count(low[evidence.Degree], other+"link"))
	case evidence.CommonNeighbours:
		text := "they share " + count(row[evidence.Common], "neighbour")
		if row[evidence.Common] > 1 {
			text += fmt.Sprintf(", with %s among them", count(row[evidence.CommonLinks], "link"))
		}
		return text
	case evidence.ThreeHopPaths:
		return "they are joined by " + count(row[evidence.ThreeHop], "three-step path")
	case evidence.LookAlikes:
		from, to, match := w.high, w.low, high[evidence.BestMatch]
		if low[evidence.BestMatch] > match {
			from, to, match = to, from, low[evidence.BestMatch]
		}
		if match == 0 {
			return "neither is linked to a node that resembles the other"
		}
		return fmt.Sprintf("%s is linked to a node whose neighbours overlap those of %s by %.0f%%", to, from, 100*match)
	case evidence.Surroundings:
		return fmt.Sprintf("%.0f%% of the pairs of neighbours of %s are linked, and %.0f%% of those of %s", 100*high[evidence.Clustering], w.high, 100*low[evidence.Clustering], w.low)
	case evidence.Walks:
		return fmt.Sprintf("short random walks from the two overlap by %.0f%%", 100*max(row[evidence.Cosine], row[evidence.Cosine+1]))
	case evidence.Distances:
		switch distance := row[evidence.Distance]; {
		case distance == evidence.NoPath:
			return "no " + other + "path joins them"
		case distance > 2 && row[evidence.Meeting] == 0:
			return fmt.Sprintf("every %spath between them has at least %.0f steps", other, distance)
		default:
			return fmt.Sprintf("the shortest %spath between them has %.0f steps", other, distance)
		}
	case evidence.Forces:
		return fmt.Sprintf("they attract each other with a force of %.3g, and %.0f%% of all the force on them draws them together", row[evidence.Force], 100*row[evidence.Piece])
	case evidence.SignificantInfluence:
		return fmt.Sprintf("their influence on each other through short paths (SI) is %.3g", row[evidence.Influence])
	case evidence.ForceCommunities:
		if row[evidence.SameForceCommunity] > 0 {
			return fmt.Sprintf("attractive force tends to put them in one community, of about %.0f nodes", 1/row[evidence.SameForceCommunity])
		}
		return "attractive force tends to put them in different communities"
	case evidence.Modules:
		switch {
		case row[evidence.SameFineModule] > 0:
			return fmt.Sprintf("they fall in one close-knit group of about %.0f nodes", 1/row[evidence.SameFineModule])
		case row[evidence.SameModule] > 0:
			return "they fall in one broad group, but in different close-knit ones"
		}
		return "they fall in different groups"
	}
	return fmt.Sprintf("their places in the network's overall pattern have a similarity of %.2f, on a scale from -1 to 1", row[evidence.Alignment+1])
}
