"""Usage: MANIFEST OUT. What a careful user would write with librosa, in two processes. Prints how many tracks it wrote.

It writes the protobuf itself, so that it is not charged the seconds that importing TensorFlow takes.
"""
import csv
import io
import os
import struct
import sys
import zlib
from multiprocessing import get_context

import google_crc32c
import librosa
import numpy as np
import soundfile

BATCH = 5


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, *parts):
    return [varint(number << 3 | 2), varint(sum(map(len, parts))), *parts]


def tensor(array):
    shape = [part for size in array.shape for part in field(2, b"\x08" + varint(size))]
    return b"".join([b"\x08\x09" if array.dtype == np.int64 else b"\x08\x01", *field(2, *shape), *field(4, array.tobytes())])


def checksum(data):
    crc = google_crc32c.value(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def cells(first, last, bins):
    lengths = last - first + 1
    frames = np.arange(lengths.sum()) + np.repeat(first - (np.cumsum(lengths) - lengths), lengths)
    return np.column_stack([frames, np.repeat(bins, lengths)])


def encode(row, folder):
    audio, rate = librosa.load(os.path.join(folder, row["path"]), sr=22050)
    wav = io.BytesIO()
    soundfile.write(wav, audio, rate, "PCM_16", format="WAV")
    frames = -(-len(audio) * 86 // rate) + 1
    notes = np.unique(np.loadtxt(os.path.join(folder, row["notes"]), delimiter=",", skiprows=1), axis=0)
    notes = notes[(notes[:, 0] * 86 <= frames - 1) & (notes[:, 2] >= 21) & (notes[:, 2] <= 108)]
    first, last = np.minimum(np.ceil(notes[:, :2].T * 86 - 0.5), frames - 1).astype(np.int64)
    bins = notes[:, 2].astype(np.int64) - 21
    features = {"file_id": row["id"].encode(), "source": b"custom", "audio_wav": wav.getbuffer()}
    rolls = {"notes": cells(first, last, bins), "onsets": cells(first, first, bins), "contours": cells(first, last, 3 * bins)}
    for name, indices in rolls.items():
        features[f"{name}_indices"] = tensor(indices)
        features[f"{name}_values"] = tensor(np.ones(len(indices), np.float32))
    features["notes_onsets_shape"] = tensor(np.array([frames, 88]))
    features["contours_shape"] = tensor(np.array([frames, 264]))
    entries = [field(1, *field(1, name.encode()), *field(2, *field(1, *field(1, value)))) for name, value in features.items()]
    return b"".join(field(1, *[part for entry in entries for part in entry]))


def write_batch(path, rows, folder):
    with open(path, "wb") as file:
        for row in rows:
            record = encode(row, folder)
            length = struct.pack("<Q", len(record))
            file.writelines([length, checksum(length), record, checksum(record)])
    return len(rows)


def split_of(row):
    return {8: "validation", 9: "test"}.get(zlib.crc32(row["id"].encode()) % 10, "train")


if __name__ == "__main__":
    manifest, out = sys.argv[1:]
    with open(manifest) as file:
        rows = list(csv.DictReader(file))
    batches = []
    for split in ("train", "validation", "test"):
        chosen = [row for row in rows if split_of(row) == split]
        os.makedirs(f"{out}/{split}")
        with open(f"{out}/{split}/index.csv", "w") as index:
            index.writelines(["track_id\n", *(f"{row['id']}\n" for row in chosen)])
        for at in range(0, len(chosen), BATCH):
            batches.append((f"{out}/{split}/{at}.tfrecord", chosen[at : at + BATCH], os.path.dirname(manifest)))
    with get_context("fork").Pool(2) as pool:
        print(sum(pool.starmap(write_batch, batches, chunksize=1)))
