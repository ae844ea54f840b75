"""Compares the answers of `gpuassay graph` with NetworkX's, and exits with 1 if any differs.

Usage: against_networkx.py GPUASSAY [FILE…]

It tries seeded random graphs, and each FILE. A FILE is a symmetric Matrix Market file, or rows of
a source, a target and perhaps a weight, which are read as directed. Whole numbers must be equal,
scores within 1e-4 of their value, and the modularity at least 98% of that of NetworkX's Louvain.
"""

import csv
import itertools
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import networkx as nx
import scipy.io

TOLERANCE = 1e-4


class Case:
    """One graph, as NetworkX holds it and as arguments for the command."""

    def __init__(self, program: str, graph: Any, arguments: list[str]) -> None:
        self.program, self.graph, self.arguments = program, graph, arguments
        self.simple = graph.copy()
        self.simple.remove_edges_from(list(nx.selfloop_edges(graph)))
        self.errors = [0.0]

    def rows(self, algorithm: str, *flags: str) -> list[dict[str, str]]:
        command = [self.program, "graph", algorithm, *self.arguments, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        require(done.returncode == 0, done.stderr)
        # A ' guards a name or a number that a spreadsheet would take for a formula.
        return list(csv.DictReader(done.stdout.replace("'", "").splitlines()))

    def match(self, rows: list[dict[str, str]], column: str, expected: dict[Any, Any]) -> None:
        ours = {row["node"]: float(row[column]) for row in rows if row[column]}
        self.match_values(ours, expected)

    def match_values(self, ours: dict[Any, float], expected: dict[Any, Any]) -> None:
        require(ours.keys() == expected.keys(), "other rows")
        for key, value in expected.items():
            error = abs(ours[key] - value) / max(abs(value), 1e-30)
            require(error <= TOLERANCE * isinstance(value, float), f"{key}: {ours[key]}, {value}")
            self.errors.append(error)

    def weightings(self) -> list[tuple[str | None, list[str]]]:
        """With fractional weights, rounding decides which paths tie, on both sides."""
        weights = [weight for *_, weight in self.graph.edges(data="weight")]
        is_whole = all(isinstance(weight, int) for weight in weights) and max(weights) > 1
        return [(None, []), ("weight", ["--weighted"])] if is_whole else [(None, [])]


def require(holds: Any, message: str) -> None:
    if not holds:
        raise ValueError(message)


def distances(case: Case) -> None:
    source = max(case.graph, key=case.graph.degree)
    for weight, flags in (("weight", []), (None, ["--unweighted"])):
        rows = case.rows("distances", "--source", source, *flags)
        expected = nx.shortest_path_length(case.graph, source, weight=weight)
        case.match(rows, "distance", expected)
        for row in rows:
            node, before = row["node"], row["predecessor"]
            require(bool(before) == (node in expected and node != source), f"before {node}")
            if before:
                length = case.graph[before][node].get(weight, 1)
                fits = math.isclose(expected[before] + length, expected[node], rel_tol=TOLERANCE)
                require(fits, f"before {node}")


def betweenness(case: Case) -> None:
    for weight, flags in case.weightings():
        expected = nx.betweenness_centrality(case.graph, weight=weight)
        case.match(case.rows("betweenness", *flags), "score", expected)


def edge_betweenness(case: Case) -> None:
    edge = tuple if case.graph.is_directed() else frozenset
    for weight, flags in case.weightings():
        rows = case.rows("betweenness", "--edges", *flags)
        expected = nx.edge_betweenness_centrality(case.graph, weight=weight)
        case.match_values(
            {edge((row["source"], row["target"])): float(row["score"]) for row in rows},
            {edge(ends): score for ends, score in expected.items()},
        )


def nearness(case: Case) -> None:
    for weight, flags in case.weightings():
        rows = case.rows("closeness,harmonic", *flags)
        case.match(rows, "closeness", nx.closeness_centrality(case.graph, distance=weight))
        case.match(rows, "harmonic", nx.harmonic_centrality(case.graph, distance=weight))


def communities(case: Case) -> str:
    members: dict[str, set[str]] = {}
    for row in case.rows("communities"):
        members.setdefault(row["community"], set()).add(row["node"])
    ours = nx.community.modularity(case.graph, members.values())
    found = nx.community.louvain_communities(case.graph, seed=1)
    theirs = nx.community.modularity(case.graph, found)
    require(ours >= 0.98 * theirs, f"modularity {ours} of {theirs}")
    return f"modularity {ours:.4f}, {ours / theirs:.1%} of NetworkX's"


def triangles_and_cores(case: Case) -> None:
    rows = case.rows("triangles,core")
    case.match(rows, "triangles", nx.triangles(case.simple.to_undirected()))
    case.match(rows, "clustering", nx.clustering(case.graph))
    case.match(rows, "core", nx.core_number(case.simple))


def forest(case: Case) -> None:
    either_way = nx.MultiGraph(list(case.graph.edges(data=True)))
    rows = case.rows("spanning-forest")
    ours = nx.MultiGraph([(row["source"], row["target"]) for row in rows])
    require(nx.is_forest(ours) and all(either_way.has_edge(*ends) for ends in ours.edges()), "edges")
    # All minimum forests have the same weights.
    expected = nx.minimum_spanning_tree(either_way).edges(data="weight", default=1)
    case.match_values(
        dict(enumerate(sorted(float(row["weight"]) for row in rows))),
        dict(enumerate(sorted(weight for *_, weight in expected))),
    )


def summary(case: Case) -> None:
    graph = case.graph
    sizes = [len(part) for part in nx.connected_components(graph.to_undirected())]
    expected = {
        "nodes": len(graph),
        "edges": graph.size(),
        "density": nx.density(graph),
        "self_loops": nx.number_of_selfloops(graph),
        "isolated_nodes": nx.number_of_isolates(graph),
        "max_degree": max(degree for _, degree in graph.degree),
        "components": len(sizes),
        "largest_component": max(sizes),
    }
    ours = {row["statistic"]: row["value"] for row in case.rows("summary")}
    case.match_values({name: float(ours[name]) for name in expected}, expected)
    arriving = dict(graph.to_directed().in_degree(weight="weight"))
    case.match(case.rows("degree", "--weighted"), "in", arriving)


def written_files(case: Case) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = case.rows("core", "--graphml", f"{folder}/g.graphml", "--gexf", f"{folder}/g.gexf")
        for back in (nx.read_graphml(f"{folder}/g.graphml"), nx.read_gexf(f"{folder}/g.gexf")):
            require(back.is_directed() == case.graph.is_directed(), "the direction")
            require(back.size() == case.graph.size(), "the number of edges")
            case.match(rows, "core", dict(back.nodes(data="core")))
            weights = {(a, b): w for a, b, w in case.graph.edges(data="weight", default=1)}
            case.match_values({(a, b): back[a][b].get("weight", 1) for a, b in weights}, weights)


CHECKS: list[Callable[[Case], str | None]] = [
    *(edge_betweenness, betweenness, nearness, distances, communities),
    *(triangles_and_cores, forest, summary, written_files),
]


def read(path: Path) -> tuple[Any, list[str]]:
    if path.suffix == ".mtx":
        graph = nx.from_scipy_sparse_array(scipy.io.mmread(path, spmatrix=False))
        graph = nx.relabel_nodes(graph, lambda node: str(node + 1))
    else:
        lines = path.read_text().replace(",", " ").splitlines()
        graph = nx.parse_edgelist(lines, create_using=nx.DiGraph, data=[("weight", float)])
    for *_, data in graph.edges(data=True):
        if "weight" in data and data["weight"] % 1 == 0:
            data["weight"] = int(data["weight"])
    return graph, [str(path)]


def generate(folder: Path, seed: int, directed: bool, weighted: bool) -> tuple[Any, list[str]]:
    """Clusters with a few ties between them, with loops, a separate part and isolated nodes."""
    chance = random.Random(seed)
    sizes = [chance.randint(10, 60) for _ in range(6)]
    graph = nx.random_partition_graph(sizes, 0.15, 0.005, seed=seed, directed=directed)
    graph = nx.disjoint_union(graph, nx.gnm_random_graph(20, 12, seed=seed, directed=directed))
    graph.add_edges_from((node, node) for node in chance.sample(sorted(graph), 8))
    plain = type(graph)()
    plain.add_nodes_from(f"n{node}" for node in graph)
    for a, b in graph.edges:
        plain.add_edge(f"n{a}", f"n{b}", **({"weight": chance.randint(1, 6)} if weighted else {}))
    # NetworkX writes the file, so this tries the readers too.
    path = folder / f"{seed}.{'graphml' if seed % 2 else 'gexf'}"
    (nx.write_graphml if seed % 2 else nx.write_gexf)(plain, path)
    return plain, [str(path)]


def run(check: Callable[[Case], str | None], case: Case) -> tuple[bool, str]:
    try:
        note = check(case)
    except ValueError as error:
        return False, f"WRONG: {error}"
    return True, note or f"relative error {max(case.errors):.1e}"


def main(program: str, files: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        graphs = {Path(file).name: read(Path(file)) for file in files}
        for seed, (directed, weighted, _) in enumerate(itertools.product((False, True), repeat=3)):
            name = f"{'' if directed else 'un'}directed {'' if weighted else 'un'}weighted {seed}"
            graphs[name] = generate(Path(folder), seed, directed, weighted)
        runs = {
            f"{name}, {check.__name__}": pool.submit(run, check, Case(program, *graph))
            for name, graph in graphs.items()
            for check in CHECKS
        }
        print(f"NetworkX {nx.__version__}")
        for name, outcome in runs.items():
            print(f"{name}: {outcome.result()[1]}", flush=True)
        return int(not all(outcome.result()[0] for outcome in runs.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
