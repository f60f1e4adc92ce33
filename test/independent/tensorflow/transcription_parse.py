"""Usage: DESTINATION TRACKS_JSON. Reads the records as basic-pitch does, and compares each with its source files."""
import json
import sys
import warnings

import librosa
import numpy as np
import tensorflow as tf

sys.dont_write_bytecode = True
from transcription_rules import expected_cells  # noqa: E402

ROLLS = {"notes": "notes_onsets_shape", "onsets": "notes_onsets_shape", "contours": "contours_shape"}
NAMES = ["file_id", "source", "audio_wav", *set(ROLLS.values())]
NAMES += [f"{roll}_{part}" for roll in ROLLS for part in ("indices", "values")]
SPEC = {name: tf.io.FixedLenFeature((), tf.string) for name in NAMES}


def decibels(ratio):
    return float(20 * np.log10(max(ratio, 1e-10)))


def describe_audio(wav, track):
    audio, rate = tf.audio.decode_wav(wav, desired_channels=-1)
    ours = audio.numpy()[:, 0]
    theirs, _ = librosa.load(track["path"], sr=22050)
    facts = {"rate": int(rate), "shape": list(audio.shape), "librosaSamples": len(theirs)}
    if len(ours) == len(theirs):
        facts["differenceDb"] = decibels(np.abs(ours - theirs).max())
    return {**facts, "peakDb": decibels(np.abs(ours).max())}


def describe_labels(example, track, samples):
    frames, expected = expected_cells(track, samples) if track.get("notes") else (0, dict.fromkeys(ROLLS, []))
    rolls = {}
    for roll, shape_name in ROLLS.items():
        indices = tf.io.parse_tensor(example[f"{roll}_indices"], tf.int64)
        values = tf.io.parse_tensor(example[f"{roll}_values"], tf.float32)
        shape = tf.io.parse_tensor(example[shape_name], tf.int64)
        cells = np.array(expected[roll], np.int64)
        if len(cells):
            dense = tf.sparse.to_dense(tf.SparseTensor(indices, values, shape), validate_indices=False)
            assert dense.numpy().sum() == len(np.unique(cells, axis=0)), f"{track['id']}: {roll}"
        rolls[roll] = {
            "cells": len(cells),
            "sum": cells.reshape(-1, 2).sum(axis=0).tolist(),
            "shape": shape.numpy().tolist(),
            "sameIndices": bool(tf.io.serialize_tensor(cells) == example[f"{roll}_indices"]),
            "sameValues": bool(tf.io.serialize_tensor(np.ones(len(cells), np.float32)) == example[f"{roll}_values"]),
        }
    return {"frames": frames, **rolls}


warnings.simplefilter("ignore")
destination, tracks = sys.argv[1], {track["id"]: track for track in json.loads(sys.argv[2])}
described = {}
for record in tf.data.TFRecordDataset(tf.io.gfile.glob(f"{destination}/*/*tfrecord")):
    example = tf.io.parse_single_example(record, SPEC)
    track = tracks[example["file_id"].numpy().decode()]
    audio = describe_audio(example["audio_wav"], track)
    described[track["id"]] = {
        "features": len(tf.train.Example.FromString(record.numpy()).features.feature),
        "source": example["source"].numpy().decode(),
        "audio": audio,
        **describe_labels(example, track, audio["shape"][0]),
    }
print(json.dumps(described))
