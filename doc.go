// Package gravlink finds the links that a network is missing, and those of its
// links that are false.
//
// # Three steps
//
// Make a [Graph], choose a [Scorer], and rank:
//
//	g := gravlink.NewGraph(myGonumGraph)
//	model, err := ensemble.Fit(ctx, g)
//	missing, err := gravlink.TopMissing(ctx, model, 20)
//	spurious, err := gravlink.TopSpurious(ctx, model, 20)
//
// # Graphs
//
// A Graph is immutable. It comes from any gonum graph ([NewGraph], [FromGraph]), a
// matrix ([FromMatrix]), a stream of named or numbered links ([Builder]) or a
// file (package graphio). It is simple and undirected unless you ask for
// [Layers]: direction, two sides, weights, times or types. [Graph.Dropped] says what
// was left out. [Graph.WithTable] adds attributes of the nodes, and [Graph.Apply]
// makes a changed copy in which IDs stay as they were. A Graph also holds the pairs
// that are known to be no links, and your own verdicts on pairs: see [Label].
//
// # Scorers
//
// A score says how strongly the rest of the network supports a link between two
// nodes. Missing links are the unlinked pairs that score highest, and spurious
// links are the links that score lowest.
//
// Package ensemble has the recommended Scorer, a model that the network trains
// for itself. Package baselines has the classic indices. Any type with the
// two methods of [Scorer] works too, [Rescore] adjusts the scores of another, and
// package eval measures which one suits your network.
//
// # LPCA
//
// This package holds the method of Qu, Chen and Chi, "Missing link prediction
// and spurious link detection based on attractive force and community". Nodes
// attract each other with a [Force], which forms communities
// ([DetectCommunities]). Within one, unlinked nodes have a
// [ConnectionProbability]; between two, a link has a [BreakProbability]. [LPCA]
// makes a Scorer of both. It follows the paper's equations exactly, but is less
// accurate than the paper reports, and than counting common neighbours.
//
// # Ranking
//
// [TopMissing] and [TopSpurious] rank the whole network, [TopMissingFor] one node
// and [TopMissingPerNode] every node; [ScorePairs] scores a batch. They take
// memory in proportion to the graph and the answer, use all cores, and stop when
// their context ends. [Shard] divides the work between processes.
// [For], [Among], [Except] and [Where] filter the pairs before they are ranked.
// [TopMissingFacts] and its like do the same for links with types.
//
// # Guarantees
//
// Everything built is immutable and safe for concurrent use. On one kind of
// processor, the same graph and seed give the same result, bit for bit, whatever
// the order of the input or the number of workers. Bad input gives an error that
// wraps one of this package's Err values. Nothing prints or exits.
package gravlink
