"""Exact top k by resource allocation, as users of SciPy or NetworKit write it.

Usage: peers.py scipy|networkit EDGES K. Prints what topk_baseline.cpp prints.
"""

import resource
import sys
import time
from collections.abc import Callable

import numpy as np

Link = tuple[int, int, float]
Ranker = Callable[[int], list[Link]]


def with_scipy(path: str) -> Ranker:
    from scipy import sparse

    ends = np.loadtxt(path, dtype=np.int32)
    nodes = int(ends.max()) + 1
    half = sparse.csr_array((np.ones(len(ends)), ends.T), shape=(nodes, nodes))
    adjacency = half + half.T

    def rank(k: int) -> list[Link]:
        shares = sparse.diags_array(1 / np.maximum(adjacency.sum(axis=1), 1))
        scores = sparse.triu(adjacency @ shares @ adjacency, k=1, format="csr")
        unlinked = (scores - scores.multiply(adjacency)).tocoo()
        best = np.argpartition(-unlinked.data, k)[:k]
        return [(int(unlinked.row[i]), int(unlinked.col[i]), float(unlinked.data[i])) for i in best]

    return rank


def with_networkit(path: str) -> Ranker:
    import networkit

    graph = networkit.graphio.EdgeListReader(" ", 0).read(path)
    prediction = networkit.linkprediction

    def rank(k: int) -> list[Link]:
        pairs = prediction.MissingLinksFinder(graph).findAtDistance(2)
        scored = prediction.ResourceAllocationIndex(graph).runOn(pairs)
        best = sorted(scored, key=lambda entry: -entry[1])[:k]
        return [(min(pair), max(pair), score) for pair, score in best]

    return rank


def main() -> None:
    peer, path, k = sys.argv[1:]
    began = time.perf_counter()
    rank = {"scipy": with_scipy, "networkit": with_networkit}[peer](path)
    loaded = time.perf_counter()
    links = sorted(rank(int(k)), key=lambda link: (-link[2], link[0], link[1]))
    ranked = time.perf_counter()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(f"load {loaded - began} rank {ranked - loaded} peak {peak}", file=sys.stderr)
    for u, v, score in links:
        print(f"{u},{v},{score!r}")


if __name__ == "__main__":
    main()
