package generate

import "math/rand/v2"

// Log calls event for each of some events among n nodes, one for each unit of time.
// Nodes join one by one and then grow quieter. An active node repeats a link,
// meets a partner of a partner, or meets another active node.
func Log(n, events int, seed uint64, event func(u, v int64, time float64)) {
	const remembered, meanLife = 8, 0.15 // partners; a share of the log
	random, partners := rand.New(rand.NewPCG(seed, 2)), make([][remembered]int32, n)
	met := make([]int, n)
	partnerOf := func(u int) int { return int(partners[u][random.IntN(min(met[u], remembered))]) }
	for time := 0; time < events; {
		joined := min(n, 2+n/20+int(int64(time)*int64(n)/int64(events)))
		active := func() int { return joined - 1 - int(random.ExpFloat64()*meanLife*float64(n))%joined }
		u, v := active(), active()
		switch way := random.Float64(); {
		case met[u] > 0 && way < 0.5:
			v = partnerOf(u)
		case met[u] > 0 && way < 0.8:
			v = partnerOf(partnerOf(u))
		}
		if u != v {
			partners[u][met[u]%remembered], partners[v][met[v]%remembered] = int32(v), int32(u)
			met[u]++
			met[v]++
			event(int64(u), int64(v), float64(time))
			time++
		}
	}
}
