"""Times PageRank from a text file to ranks, in gpuassay and in SciPy, and compares the ranks.

Usage: against_scipy.py GPUASSAY [NODES]. The graph is R-MAT, with 16 edges a node.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray


def write_rmat(path: Path, nodes: int) -> None:
    def part(seed: int) -> NDArray[np.int32]:
        random = np.random.default_rng(seed)
        ends = np.zeros((2, nodes), np.int32)
        for _ in range((nodes - 1).bit_length()):
            draw = random.integers(100, size=nodes, dtype=np.uint8)
            ends *= 2
            ends[0] += draw >= 76
            ends[1] += ((draw >= 57) & (draw < 76)) | (draw >= 95)
        return shuffled[ends % nodes]

    shuffled = np.random.default_rng(99).permutation(nodes).astype(np.int32)
    with ThreadPoolExecutor() as pool:
        rows, columns = np.hstack(list(pool.map(part, range(16))))
    matrix = scipy.sparse.coo_array((np.ones(len(rows), np.int8), (rows, columns)), (nodes, nodes))
    scipy.io.mmwrite(path, matrix, field="pattern", symmetry="general")


def scipy_pagerank(path: Path) -> NDArray[np.float64]:
    incoming = scipy.io.mmread(path, spmatrix=False).T.tocsr()
    nodes = incoming.shape[0]
    out = np.asarray(incoming.sum(axis=0)).ravel()
    inverse = np.divide(1, out, where=out > 0, out=np.zeros(nodes))
    ranks, change = np.full(nodes, 1 / nodes), 1.0
    while change >= 1e-6:
        old = ranks
        ranks = 0.85 * (incoming @ (old * inverse)) + (0.15 + 0.85 * old[out == 0].sum()) / nodes
        change = np.abs(ranks - old).sum()
    return ranks


def run_ours(command: list[str]) -> tuple[float, int]:
    """Returns the seconds and the peak bytes. A small process starts it, whose peak it inherits."""
    script = (
        "import resource, subprocess, sys, time\n"
        "start = time.perf_counter()\n"
        "subprocess.run(sys.argv[1:], check=True)\n"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, kibibytes = subprocess.check_output([sys.executable, "-c", script, *command]).split()
    return float(seconds), int(kibibytes) * 1024


def main(command: str, nodes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        graph, out, summary = (Path(folder, name) for name in ("g.mtx", "r.csv", "s.json"))
        write_rmat(graph, nodes)
        os.sync()
        flags = ["--out", str(out), "--json", str(summary)]
        runs = [run_ours([command, "graph", "pagerank", str(graph), *flags]) for _ in range(3)]
        start = time.perf_counter()
        expected = scipy_pagerank(graph)
        peer = time.perf_counter() - start
        names, ranks = np.loadtxt(out, delimiter=",", skiprows=1, unpack=True)
        error = np.abs(ranks - expected[names.astype(int) - 1]).sum()
        if not error < 1e-4:
            sys.exit(f"the ranks differ by {error}")
        seconds, peak = min(runs)
        print(f"{nodes} nodes: {seconds:.2f} s against {peer:.2f} s ({peer / seconds:.1f}x),")
        print(f"{peak / 16 / nodes:.1f} bytes an edge, ranks within {error:.1e};")
        print(json.loads(summary.read_text())["seconds"])


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1 << 22)
