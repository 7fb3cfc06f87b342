package csr

// Flood spreads the labels of the nodes in queue, breadth first, through the nodes
// whose label is blank. It returns queue with those nodes appended.
func Flood[T comparable](g *Graph, labels []T, blank T, queue []int32) []int32 {
	for i := 0; i < len(queue); i++ {
		for _, v := range g.Neighbours(queue[i]) {
			if labels[v] == blank {
				labels[v], queue = labels[queue[i]], append(queue, v)
			}
		}
	}
	return queue
}
