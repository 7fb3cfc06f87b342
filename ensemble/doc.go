// Package ensemble provides the recommended method, "auto": a model that each
// network trains for itself, with no labels and nothing to tune.
//
// [Fit] treats the network's own links, each described as if it were absent, as
// examples of what a link looks like, and unlinked pairs as examples of what it
// does not. Boosted trees and a small neural network learn the difference from
// degrees, common neighbours, paths, look-alikes and walks, and from the graph's
// direction, sides, weights, times and node table. No link is judged by a model
// that saw it.
//
// # Probabilities
//
// A score is the probability that the pair is truly linked. It assumes that
// links went missing at random, at the rate of [MissingShare], and that
// [FalseShare] of them are false: strays, or brought by the nodes that
// [Model.Suspects] lists. Nothing in a network reveals those rates: wrong ones
// scale the probabilities, but leave each list's order alone.
//
// A [gravlink.Label] on some pairs takes the place of those rates, and with enough
// of them the order changes too. Known non-links count against pairs like them.
//
// # Time
//
// On a graph with times, the model learns by looking back within the log, and the
// score of an unlinked pair is the chance of a first link within the [Horizon].
// [FitNext] forecasts repeats too, and keeps up with a stream of events.
//
// # Types
//
// [FitTyped] learns from a knowledge graph, and scores its facts. [Fit] would use only its links.
//
// # Lists
//
// Spurious links are ranked exhaustively. Missing links are not, except in a
// small graph: the model steers a search, which widens for as long as it adds to
// the list. A list is as long as asked for, if there are that many pairs. A pair
// has one score, whichever call asks.
//
// # Trust
//
// [Model.AUC] is the model's own held-out accuracy, [Model.Notice] says when its
// lists deserve little trust, and [Model.Explain] gives the reasons for a score.
//
// # Keeping a model
//
// [Model.Save] and [Load] keep a model with its graph. [Model.Apply] and [Model.On]
// use what it learned on a changed or another graph, and [Model.Assess] says when
// it is time to fit again.
package ensemble
