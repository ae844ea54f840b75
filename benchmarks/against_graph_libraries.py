"""Times graph algorithms in gpuassay and in SciPy or igraph, and compares the answers.

Usage: against_graph_libraries.py GRAPH_ALGORITHMS [SHRINK]

GRAPH_ALGORITHMS is the program built from graph_algorithms.cpp. It makes the graphs, and saves them
with its answers and times. Both sides are timed with the graph already loaded. The peers start when
our side has finished. Each uses one core, and the slow ones run side by side.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

NO_NODE = 0xFFFFFFFF


def timed(call: Callable[[], Any], runs: int = 1) -> tuple[Any, float]:
    """Returns the answer, and the best time."""
    best = float("inf")
    for _ in range(runs):
        start = time.perf_counter()
        answer = call()
        best = min(best, time.perf_counter() - start)
    return answer, best


def require(holds: Any, what: str) -> None:
    if not holds:
        sys.exit(f"wrong answer: {what}")


def row(work: Path, peer: str, seconds: float, note: str) -> str:
    ours = np.fromfile(work.with_suffix(".seconds"))[0]
    times = f"{1e3 * ours:.3f} ms | {peer} | {1e3 * seconds:.1f} ms | {seconds / ours:.1f}x"
    return f"| {work.name} | {times} | {note} |"


def words(path: Path) -> NDArray[np.uint32]:
    return np.fromfile(path, np.uint32)


def matrix(graph: Path) -> Any:
    """In the types that SciPy works in, so that it converts nothing while it is timed."""
    offsets = words(graph.with_suffix(".offsets")).astype(np.int32)
    columns = words(graph.with_suffix(".columns")).astype(np.int32)
    weights = np.fromfile(graph.with_suffix(".weights"), np.float32).astype(float)
    data = weights if len(weights) else np.ones(len(columns))
    return csr_array((data, columns, offsets), (len(offsets) - 1,) * 2)


def compare_distances(graph: Path, weighted: bool) -> str:
    arcs = matrix(graph)
    source = int(words(graph.with_suffix(".source"))[0])
    work = graph.with_name(graph.name + ("-weighted" if weighted else "-breadth-first"))
    if weighted:
        (expected, _), seconds = timed(
            lambda: csgraph.dijkstra(arcs, indices=source, return_predecessors=True), 2
        )
    else:
        _, seconds = timed(lambda: csgraph.breadth_first_order(arcs, source), 3)
        expected = csgraph.dijkstra(arcs, indices=source, unweighted=True)
    require(np.array_equal(np.fromfile(work, np.float32), expected), work.name)
    before = words(work.with_suffix(".predecessors"))
    nodes = np.flatnonzero(before != NO_NODE)
    require(len(nodes) == np.isfinite(expected).sum() - 1, f"{work.name}: missing predecessors")
    lengths = arcs[before[nodes], nodes]
    steps = expected[nodes] - expected[before[nodes]]
    require(np.array_equal(steps, lengths if weighted else lengths > 0), f"{work.name}: paths")
    return row(work, "SciPy", seconds, f"{arcs.nnz} arcs, {len(nodes) + 1} nodes reached")


def compare_analysis(work: Path) -> str:
    arcs = matrix(work.with_name("social")).tocoo()
    nodes = arcs.shape[0]
    graph = igraph.Graph(nodes, np.column_stack([arcs.row, arcs.col])[arcs.row <= arcs.col])
    if work.name == "communities":
        found, seconds = timed(graph.community_multilevel)
        ours = graph.modularity(words(work).tolist())
        require(ours >= 0.98 * found.modularity, f"modularity {ours} of {found.modularity}")
        return row(work, "igraph", seconds, f"modularity {ours:.4f} and {found.modularity:.4f}")
    graph.simplify()
    if work.name == "core":
        expected, seconds = timed(graph.coreness)
        require(np.array_equal(words(work), expected), work.name)
        return row(work, "igraph", seconds, f"{graph.ecount()} edges")
    if work.name == "triangles":
        expected, seconds = timed(lambda: graph.transitivity_local_undirected(mode="zero"))
    else:
        sources = words(work.with_name("social.sources"))
        sums, seconds = timed(lambda: graph.betweenness(sources=sources.tolist()))
        searches = len(sources) - np.isin(np.arange(nodes), sources)
        expected = 2 * np.array(sums) / searches / (nodes - 2)
    error = np.max(np.abs(np.fromfile(work, np.float32) - expected) / np.maximum(expected, 1e-30))
    require(error < 1e-4, f"{work.name} differs by {error}")
    return row(work, "igraph", seconds, f"relative error {error:.1e}")


def main(program: str, arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(3) as pool:
        subprocess.run([program, name, *arguments], check=True)
        folder = Path(name)
        print(f"SciPy {scipy.__version__}, igraph {igraph.__version__}", flush=True)
        slow = [pool.submit(compare_analysis, folder / w) for w in ("betweenness", "communities")]
        for graph in ("rmat", "grid"):
            for weighted in (False, True):
                print(compare_distances(folder / graph, weighted), flush=True)
        for work in ("triangles", "core"):
            print(compare_analysis(folder / work), flush=True)
        for result in reversed(slow):
            print(result.result(), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
