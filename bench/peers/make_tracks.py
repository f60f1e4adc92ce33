"""Usage: FOLDER TRACKS SECONDS FORMAT... where a format is like wav:48000:2:PCM_16.

Writes recordings of decaying notes over a noise floor, a table of notes for each, and tracks.csv.
"""
import os
import sys

import numpy as np
import soundfile

NOTES_A_SECOND = 8
BAR_SECONDS = 10


def make_bar(random, rate, channels):
    count = NOTES_A_SECOND * BAR_SECONDS
    starts = random.uniform(0, BAR_SECONDS - 1, count)
    notes = np.column_stack([starts, starts + random.uniform(0.1, 1, count), random.integers(33, 96, count)])
    audio = random.normal(0, 3e-4, (BAR_SECONDS * rate, channels))
    for start, end, pitch in notes:
        t = np.arange(int((end - start) * rate)) / rate
        phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * t
        note = 0.06 * np.exp(-4 * t) * sum(np.sin(k * phase) / k for k in (1, 2, 3))
        audio[int(start * rate) :][: len(t)] += np.outer(note, random.uniform(0.3, 1, channels))
    return audio, notes


folder, tracks, seconds, formats = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]
os.makedirs(folder)
with open(f"{folder}/tracks.csv", "w") as manifest:
    manifest.write("id,path,notes\n")
    for track in range(tracks):
        extension, rate, channels, subtype = formats[track % len(formats)].split(":")
        audio, notes = make_bar(np.random.default_rng(track), int(rate), int(channels))
        bars = range(0, seconds, BAR_SECONDS)
        with soundfile.SoundFile(f"{folder}/{track}.{extension}", "w", int(rate), int(channels), subtype) as file:
            for _ in bars:
                file.write(audio)
        table = np.vstack([notes + [bar, bar, 0] for bar in bars])
        np.savetxt(f"{folder}/{track}.csv", table, "%.6f,%.6f,%d", header="start,end,midi", comments="")
        manifest.write(f"track-{track},{track}.{extension},{track}.csv\n")
