"""Queries a second on one thread, for hnswlib and Faiss, each at its narrowest search that reaches a given recall.

usage: ann_queries.py VECTORS.f32 DIMENSIONS ANSWERS.json

ANSWERS lists the items that Trainyard found for each of its query items. Their recall at 20 is worked out here, in
the same way as the peers', and is the one to reach.
"""
import json
import sys
import time

import faiss
import hnswlib
import numpy as np

WANTED, LINKS, BUILD_BREADTH = 20, 16, 80
dimensions = int(sys.argv[2])
units = np.fromfile(sys.argv[1], np.float32).reshape(-1, dimensions)
faiss.normalize_L2(units)
with open(sys.argv[3]) as file:
    ours = json.load(file)
queries = units[ours["queries"]]
flat = faiss.IndexFlatIP(dimensions)
flat.add(units)
exact = [set(row) for row in flat.search(queries, WANTED)[1].tolist()]


def recall_of(found):
    return float(np.mean([len(truth.intersection(row)) / WANTED for truth, row in zip(exact, found)]))


def rate(work):
    def once():
        start = time.perf_counter()
        work()
        return len(queries) / (time.perf_counter() - start)

    return float(np.median([once() for _ in range(5)]))


def narrowest(name, least, widen, search):
    breadth = least
    while True:
        widen(breadth)
        recall = recall_of(search(queries).tolist())
        if recall >= target or breadth > 2000:
            break
        breadth += max(1, breadth // 16)
    singles = [query[None] for query in queries]
    single = rate(lambda: [search(query) for query in singles])
    return {"name": name, "recall": recall, "single": single, "batched": rate(lambda: search(queries))}


target = recall_of(ours["answers"])
order = np.random.default_rng(0).permutation(len(units))
graph = hnswlib.Index("ip", dimensions)
graph.init_index(len(units), M=LINKS, ef_construction=BUILD_BREADTH)
graph.add_items(units[order], order)
lists = faiss.index_factory(dimensions, f"IVF{int(2 * len(units) ** 0.5)},Flat", faiss.METRIC_INNER_PRODUCT)
lists.train(units)
lists.add(units)

faiss.omp_set_num_threads(1)
peers = [
    narrowest("hnswlib", WANTED, graph.set_ef, lambda some: graph.knn_query(some, WANTED, num_threads=1)[0]),
    narrowest("Faiss IVF", 1, lambda n: setattr(lists, "nprobe", n), lambda some: lists.search(some, WANTED)[1]),
]
print(json.dumps({"recall": target, "peers": peers}))
