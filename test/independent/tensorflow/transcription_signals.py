"""Usage: FOLDER. Has libsndfile write test signals in the formats that we read, and prints their paths by name."""
import json
import sys

import numpy as np
import soundfile

FORMATS = [
    (44100, "WAV", "PCM_16", "FILE"),
    (48000, "WAVEX", "PCM_24", "FILE"),
    (96000, "RF64", "FLOAT", "FILE"),
    (88200, "WAV", "DOUBLE", "FILE"),
    (192000, "WAV", "PCM_32", "FILE"),
    (32000, "WAV", "PCM_24", "BIG"),
    (16000, "WAV", "PCM_16", "FILE"),
    (22050, "WAV", "PCM_U8", "FILE"),
    (44100, "FLAC", "PCM_16", "FILE"),
    (96000, "FLAC", "PCM_24", "FILE"),
    (37801, "FLAC", "PCM_24", "FILE"),
]


def sweep(low, high, rate, seconds=4):
    """Fades in and out, so that it holds no frequency but those swept."""
    t = np.arange(seconds * rate + 7) / rate
    fade = np.sin(np.pi / 2 * np.clip(np.minimum(t, t[-1] - t) / 0.25, 0, 1)) ** 2
    return 0.95 * fade * np.sin(2 * np.pi * (low * t + (high - low) * t**2 / (2 * seconds)))


paths = {}
for rate, container, subtype, endian in FORMATS:
    signals = {"sweep": np.outer(sweep(20, 0.45 * min(rate, 22050), rate), [1, 0.5])}
    if rate > 22050:
        signals["alias"] = sweep(11025, rate / 2, rate)
    for kind, signal in signals.items():
        name = f"{kind}-{rate}-{container}-{subtype}"
        paths[name] = f"{sys.argv[1]}/{name}.{'flac' if container == 'FLAC' else 'wav'}"
        soundfile.write(paths[name], signal, rate, subtype, endian, container)
print(json.dumps(paths))
