"""basic-pitch's own Beam pipeline, given the two functions that it leaves to each dataset.

usage: beam_split.py ORIGINAL MANIFEST DESTINATION BATCH_SIZE
"""

import csv
import importlib.util
import os
import random
import sys

import apache_beam as beam
import tensorflow as tf


class Route(beam.DoFn):
    def process(self, element):
        row, split = element
        if os.path.exists(row[1]):
            yield beam.pvalue.TaggedOutput(split, row[0])


class ToExamples(beam.DoFn):
    def __init__(self, paths):
        self.paths = paths

    def process(self, ids):
        yield [self.example(one) for one in ids]

    def example(self, one):
        with open(self.paths[one], "rb") as file:
            values = {"id": one.encode(), "data": file.read()}
        features = {name: tf.train.Feature(bytes_list=tf.train.BytesList(value=[v])) for name, v in values.items()}
        return tf.train.Example(features=tf.train.Features(feature=features))


def main(original, manifest, destination, batch_size):
    spec = importlib.util.spec_from_file_location("original", original)
    module = sys.modules["original"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    with open(manifest, newline="") as file:
        rows = [(row["id"], row["path"]) for row in csv.DictReader(file)]
    random.Random(1).shuffle(rows)
    splits = ["train"] * 8 + ["validation", "test"]
    for split in set(splits):
        os.makedirs(os.path.join(destination, split))
    data = [(row, splits[at * 10 // len(rows)]) for at, row in enumerate(rows)]
    module.run({"runner": "DirectRunner"}, [], data, ToExamples(dict(rows)), Route(), destination, int(batch_size))


if __name__ == "__main__":
    main(*sys.argv[1:])
