// Package eval measures how well a method finds missing or spurious links. A
// method is any function from a Graph to a Scorer, so yours is tested like the
// built-in ones.
//
// # Three pieces
//
// [NewSplit] damages a graph: it hides some links, adds false ones, or holds back
// the end of a log. [Measure] fits one method on the damaged graph and asks it to
// find the damage. [Compare] does both for several methods and repeats. The metrics
// [AUC], [SampledAUC] and [AveragePrecision] also work on scores from anywhere else.
//
// A split keeps the graph's layers, and draws only pairs that can be links: ordered
// ones with direction, and one node of each side with two.
//
// # Which figure to read
//
// AUC is the chance that a positive is ranked ahead of a negative. It is steady,
// but says little about the top of a list, because nearly all pairs are easy
// negatives. Precision is the share of hits in the list that a user would read.
//
// The same graph, options and seed give the same figures, whatever the number
// of workers. Only times vary.
package eval
