// Package ensemble provides the recommended method, "auto": a model that each
// network trains for itself, with no labels and nothing to tune.
//
// [Fit] treats the network's own links, each described as if it were absent, as
// examples of what a link looks like, and unlinked pairs as examples of what it
// does not. Gradient-boosted trees learn the difference from degrees, common
// neighbours, paths, walks, attractive force, significant influence, communities
// and eigenvectors. No pair is judged by trees that saw it.
//
// # Probabilities
//
// A score is the probability that the pair is truly linked. It assumes that
// links went missing, and false ones were added, uniformly at random, at the
// rates of [MissingShare] and [FalseShare]. Nothing in a network reveals those
// rates: wrong ones scale the probabilities, but leave each list's order alone.
//
// # Time
//
// On a graph with times, the model learns by looking back within the log, and the
// score of an unlinked pair is the chance of a first link within the [Horizon].
//
// # Lists
//
// Spurious links are ranked exhaustively. Missing links are not, except in a
// small graph: a pool of candidates is drawn from cheap indices and scored. The
// pool does not depend on k, so a short list is the start of a longer one, and no
// list is longer than the pool. A pair has one score, whichever call asks.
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
