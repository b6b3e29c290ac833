"""NetworkX's routes. Keys, their order and the values' types have to be its own."""

import io
import random
import sys

import networkx as nx
import numpy as np
import pandas as pd
from checking import COUNT, chance, check, rng, some

HAS_GPU = "--gpu" in sys.argv


def edges():
    count = chance.choice([350, 900])
    ends = (rng.random((2, count)) ** chance.choice([1, 1.5]) * 420).astype(int)
    name = chance.choice(
        [int, float, lambda each: f"n{each}", lambda each: (each, "x"), lambda each: pd.Timestamp(each)]
    )
    frame = pd.DataFrame(
        {"source": [name(int(each)) for each in ends[0]], "target": [name(int(each)) for each in ends[1]]}
    )
    return frame.assign(
        weight=rng.random(count), n=rng.integers(0, 3, count), tag=rng.choice(["a", None], count)
    )


def whole(graph):
    sides = graph._adj, getattr(graph, "_pred", {})
    is_shared = all(data is (sides[1] or sides[0])[v][u] for u, v, data in graph.edges(data=True))
    return type(graph).__name__, repr([graph._node, *sides]), is_shared


def parts(matrix):
    return type(matrix).__name__, matrix.data, matrix.indices, matrix.indptr


for _ in range(COUNT):
    frame = edges()
    options = some(
        edge_attr=[True, "weight", ["n", "tag"]], create_using=[nx.DiGraph, nx.DiGraph(), nx.Graph]
    )
    check(lambda: whole(nx.from_pandas_edgelist(frame, **options)), "from_pandas_edgelist", options)
    graph = nx.from_pandas_edgelist(
        frame, edge_attr=["weight", "n"], create_using=chance.choice([nx.Graph, nx.DiGraph])
    )
    graph.add_nodes_from(["alone", "lonely"])
    graph.add_edge(*list(graph)[:2])
    options = some(weight=["n", None], format=["csc"], dtype=[float])
    check(lambda: parts(nx.to_scipy_sparse_array(graph, **options)), "to_scipy_sparse_array", options)
    options = some(weight=["n", None], alpha=[0.5], personalization=[{"alone": 1, next(iter(graph)): 2}])
    check(lambda: nx.pagerank(graph, **options), "pagerank", options, within=1e-15)

    options = some(k=[2, 30, len(graph)], normalized=[False], endpoints=[True])
    seeds = [lambda: 3, lambda: random.Random(1), lambda: np.random, lambda: np.random.RandomState(1)]
    # With the last, NetworkX itself fails where the nodes are of several types.
    seed = chance.choice(seeds if len(set(map(type, graph))) == 1 else seeds[:-1])
    check(
        lambda: nx.betweenness_centrality(graph, seed=seed(), **options), "betweenness", type(graph), options
    )
    options = some(wf_improved=[False])
    check(lambda: nx.closeness_centrality(graph, **options), "closeness", type(graph), options, within=0)
    options = {"max_iter": 9999, **some(weight=["weight", "n"], tol=[1e-3])}
    check(lambda: nx.eigenvector_centrality(graph, **options), "eigenvector", type(graph), options, within=0)
    joined = graph.copy()
    nx.add_cycle(joined, chance.sample(list(graph), len(graph)))
    for function in (nx.eccentricity, nx.average_shortest_path_length, nx.diameter, nx.center):
        check(lambda: function(joined), function.__name__, type(graph), within=0)
    if HAS_GPU:
        graph = nx.Graph(graph)
        graph.add_edges_from((u, w) for u, v in list(graph.edges)[::3] for w in list(graph[v])[:2])
        for function in (nx.triangles, nx.clustering, nx.average_clustering, nx.transitivity):
            check(lambda: function(graph), function.__name__)
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
        check(lambda: nx.core_number(graph), "core_number")

# A grid has more shortest paths than 32 bits can count.
check(lambda: nx.betweenness_centrality(nx.grid_2d_graph(40, 40), 5, seed=1), "grid")
# Text with gaps is read onto the GPU, if there is one.
table = "source,target,tag\n" + "".join(f"{at},{at + 1},{'a' * (at % 2)}\n" for at in range(300))
check(lambda: whole(nx.from_pandas_edgelist(pd.read_csv(io.StringIO(table)), edge_attr="tag")), "gaps")
frame, path = edges(), nx.path_graph(300)
for about, call in {
    "multigraph": lambda: whole(nx.Graph(nx.from_pandas_edgelist(frame, create_using=nx.MultiGraph))),
    "no such column": lambda: nx.from_pandas_edgelist(frame, edge_attr="none"),
    "None as a node": lambda: nx.from_pandas_edgelist(frame.assign(target=None)),
    "too few rounds": lambda: nx.pagerank(path, max_iter=1),
    "a view": lambda: nx.pagerank(path.subgraph(range(250))),
    "weights": lambda: nx.betweenness_centrality(path, 3, weight="weight", seed=1),
    "one node": lambda: nx.closeness_centrality(path, 3),
    "weighted paths": lambda: nx.eccentricity(path, weight="weight"),
    "in pieces": lambda: nx.diameter(nx.disjoint_union(path, path)),
    "one way": lambda: nx.average_shortest_path_length(nx.path_graph(300, nx.DiGraph)),
    "no convergence": lambda: nx.eigenvector_centrality(path, max_iter=2),
    "endless loop": lambda: parts(
        nx.to_scipy_sparse_array(nx.Graph([*path.edges, (1, 1, {"weight": np.inf})]))
    ),
    "other nodes": lambda: parts(nx.to_scipy_sparse_array(path, [2, 1])),
}.items():
    check(call, about, is_routed=False)
check(lambda: nx.betweenness_centrality(path, 3, seed=np.random), "long paths", is_routed=False)
