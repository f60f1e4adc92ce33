"""Writes TFRecords with TensorFlow, or reads Trainyard's with it, and prints what it saw as JSON."""
import glob
import hashlib
import json
import sys

import numpy as np
import tensorflow as tf


def write(folder):
    random = np.random.default_rng(0)
    digests = []
    for label, compression in enumerate(["", "GZIP", "ZLIB"]):
        with tf.io.TFRecordWriter(f"{folder}/in-{label}", compression) as writer:
            for index in range(1000):
                example = tf.train.Example()
                features = example.features.feature
                features["label"].int64_list.value.append(label)
                features["ints"].int64_list.value.extend([index, -1, 2**63 - 1])
                features["floats"].float_list.value.extend([0.5, -2.25])
                padded = random.bytes(20_000) + bytes(130_000)
                features["image"].bytes_list.value.append(random.bytes(500) if index % 20 else padded)
                features["tensor"].bytes_list.value.append(tf.io.serialize_tensor([[1.5, 2], [3, 4]]).numpy())
                record = example.SerializeToString()
                writer.write(record)
                digests.append(hashlib.sha1(record).hexdigest())
    return digests


def digests_of(files, buffer_size):
    dataset = tf.data.TFRecordDataset(files, compression_type="GZIP", buffer_size=buffer_size)
    return [hashlib.sha1(record).hexdigest() for record in dataset.as_numpy_iterator()]


def read(folder):
    shards = sorted(tf.io.gfile.glob(f"{folder}/out/train-?????-of-?????.tfrecord.gz"))
    kinds = {"ints": tf.int64, "floats": tf.float32, "text": tf.string, "tensor": tf.string}
    record = next(iter(tf.data.TFRecordDataset(f"{folder}/ours")))
    parsed = tf.io.parse_single_example(record, {name: tf.io.RaggedFeature(kind) for name, kind in kinds.items()})
    return {
        # A tiny read buffer puts the end of a read inside every header, flush marker and trailer.
        "shards": [digests_of(shards, size) for size in [None, 7]],
        "sparse": digests_of(sorted(glob.glob(f"{folder}/out/sparse-*")), None),
        "ints": [str(value) for value in parsed["ints"].numpy()],
        "floats": parsed["floats"].numpy().tolist(),
        "text": parsed["text"].numpy()[0].decode(),
        "tensor": tf.io.parse_tensor(parsed["tensor"][0], tf.int64).numpy().tolist(),
    }


print(json.dumps({"write": write, "read": read}[sys.argv[1]](sys.argv[2])))
