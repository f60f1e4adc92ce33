"""From a CSV of (group_Id, item_Id) to a saved hnswlib index, with Trainyard's default filters.

usage: sklearn_embeddings.py CSV FOLDER THREADS

It does less than Trainyard: ids are read as integers, there is one fit and no held-out check, and the vectors are
saved in binary only.
"""
import json
import os
import sys

import hnswlib
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

MIN_FREQUENCY, MAX_GROUP_SIZE, DIMENSIONS = 15, 100, 50
source, folder, threads = sys.argv[1], sys.argv[2], int(sys.argv[3])
random = np.random.default_rng(0)

table = pd.read_csv(source)
group, _ = pd.factorize(table.pop("group_Id"))
item, ids = pd.factorize(table.pop("item_Id"))
# Building the matrix merges repeated rows, far sooner than drop_duplicates would.
matrix = sparse.csr_matrix((np.ones(len(item), np.float32), (group, item)))
matrix.data[:] = 1
del group, item

frequent = matrix.getnnz(axis=0) >= MIN_FREQUENCY
matrix, ids = matrix[:, frequent], ids[frequent]
sizes = matrix.getnnz(axis=1)
for row in np.flatnonzero(sizes > MAX_GROUP_SIZE):
    matrix.data[matrix.indptr[row] + random.permutation(sizes[row])[MAX_GROUP_SIZE:]] = 0
matrix.eliminate_zeros()
matrix = matrix[sizes >= 2]
matrix.data /= np.sqrt(matrix.getnnz(axis=0))[matrix.indices]

_, singular, axes = randomized_svd(matrix, DIMENSIONS, random_state=0)
vectors = np.ascontiguousarray(axes.T * np.sqrt(singular))
units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)

# The same graph settings as Trainyard's. hnswlib's own default of 200 would take over twice as long.
index = hnswlib.Index("ip", DIMENSIONS)
index.init_index(len(units), M=16, ef_construction=80)
order = random.permutation(len(units))
index.add_items(units[order], order, num_threads=threads)

queries = units[order[:500]]
exact = [set(np.argpartition(scores, -20)[-20:]) for scores in queries @ units.T]
for ef in (20, 32, 48, 64, 96, 128, 256, 512, 1024):
    index.set_ef(ef)
    found, _ = index.knn_query(queries, 20, num_threads=threads)
    recall = np.mean([len(truth.intersection(row)) / 20 for truth, row in zip(exact, found)])
    if recall >= 0.95:
        break

os.makedirs(folder, exist_ok=True)
np.save(f"{folder}/ids.npy", ids.to_numpy())
np.save(f"{folder}/vectors.npy", vectors)
index.save_index(f"{folder}/index.bin")
print(json.dumps({"used": int(matrix.nnz), "items": len(ids), "recall": recall}))
