"""Parses each destination's records with nothing but the spec in its manifest.json, and prints them by id."""

import hashlib
import json
import os
import sys

import tensorflow as tf


def parser(feature):
    dtype = tf.as_dtype(feature["dtype"])
    if feature["kind"] == "fixed":
        return tf.io.FixedLenFeature(feature["shape"], dtype)
    return tf.io.VarLenFeature(dtype)


def plain(name, value):
    if isinstance(value, tf.SparseTensor):
        value = value.values
    if name == "image/encoded":
        pixels = tf.io.decode_image(value, channels=3).numpy()
        return {"shape": list(pixels.shape), "strongest": int(pixels.mean(axis=(0, 1)).argmax())}
    if name == "data":
        return hashlib.sha256(value.numpy()).hexdigest()
    return value.numpy().decode() if value.dtype == tf.string else value.numpy().tolist()


def read(folder):
    with open(os.path.join(folder, "manifest.json"), encoding="utf-8") as file:
        manifest = json.load(file)
    spec = {name: parser(feature) for name, feature in manifest["features"].items()}
    records = {}
    for entry in manifest["files"]:
        dataset = tf.data.TFRecordDataset(os.path.join(folder, entry["path"]))
        for listed, record in zip(entry["ids"], dataset, strict=True):
            records[listed] = {name: plain(name, v) for name, v in tf.io.parse_single_example(record, spec).items()}
    return records


print(json.dumps([read(folder) for folder in sys.argv[1:]]))
