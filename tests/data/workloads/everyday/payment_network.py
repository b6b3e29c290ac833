"""Find the central accounts in a network of bank transfers."""

import os
import tempfile

import networkx as nx
import pandas as pd

transfers = pd.read_csv(
    os.path.join(os.environ["JOBS_DATA"], "transfers.csv"), usecols=["payer", "payee", "amount"]
)
transfers = transfers[transfers["payer"] != transfers["payee"]]
links = transfers.groupby(["payer", "payee"], as_index=False)["amount"].sum()

graph = nx.from_pandas_edgelist(links, "payer", "payee", edge_attr="amount", create_using=nx.DiGraph)
islands = sorted(nx.weakly_connected_components(graph), key=len, reverse=True)
core = max(nx.strongly_connected_components(graph), key=len)

accounts = pd.DataFrame(
    {
        "rank": nx.pagerank(graph, weight="amount", tol=1e-10, max_iter=300),
        "between": nx.betweenness_centrality(graph, k=16, seed=4),
        "payers": dict(graph.in_degree()),
    }
)
accounts["in_core"] = accounts.index.map(lambda account: account in core)
accounts = accounts.sort_values("rank", ascending=False)
print(accounts.head(10))

accounts.to_csv(os.path.join(tempfile.mkdtemp(), "accounts.csv"), index_label="account")
print(
    "RESULT graph",
    graph.number_of_nodes(),
    graph.number_of_edges(),
    "islands",
    len(islands),
    "core",
    len(core),
)
print(f"RESULT top {accounts.index[0]} {accounts['rank'].iloc[0]:.6g}")
print(f"RESULT betweenness {accounts['between'].max():.2f}")
