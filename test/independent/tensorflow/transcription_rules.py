"""basic-pitch's labels, worked out from its rules by searching the grids, where the encoder uses arithmetic."""
import json
from fractions import Fraction

import mido
import numpy as np

NOTE_HZ = 27.5 * 2 ** (np.arange(88) / 12)
CONTOUR_HZ = 27.5 * 2 ** (np.arange(264) / 36)
ROUNDING = 1e-11


def closest(value, points):
    """The lowest of the nearest points, or None outside them all."""
    if value < points[0] - ROUNDING or value > points[-1] + ROUNDING:
        return None
    first = max(int(np.searchsorted(points, value)) - 2, 0)
    distances = np.abs(points[first : first + 4] - value)
    return first + int(np.argmax(distances <= distances.min() + ROUNDING))


def frame_times(samples):
    hop = Fraction(1, 86)
    return np.arange(-(-(Fraction(samples, 22050) + hop) // hop)) / 86


def note_cells(notes, times, bins, onsets=False):
    cells = []
    for start, end, hz in sorted(set(notes)):
        first, last, k = closest(start, times), closest(end, times), closest(np.log(hz), np.log(bins))
        if first is not None and k is not None:
            last = first if onsets else len(times) - 1 if last is None else last
            cells += [[frame, k] for frame in range(first, last + 1)]
    return cells


def contour_cells(stamps, frequencies, times):
    cells = []
    for frame, time in enumerate(times):
        stamp = closest(time, stamps)
        sounding = [] if stamp is None else dict.fromkeys(frequencies[stamp])
        bins = [closest(np.log(hz), np.log(CONTOUR_HZ)) for hz in sounding if hz > 0]
        cells += [[frame, k] for k in bins if k is not None]
    return cells


def hz_of(pitch):
    return 440 * 2 ** ((pitch - 69) / 12)


def from_csv(notes_path, f0_path):
    notes = [(start, start + duration, hz) for start, hz, duration in np.loadtxt(notes_path, delimiter=",")]
    f0 = np.loadtxt(f0_path, delimiter=",")
    return notes, (f0[:, 0], f0[:, 1:])


def from_guitarset(path):
    with open(path) as file:
        annotations = json.load(file)["annotations"]
    of = lambda namespace: [one["data"] for one in annotations if one["namespace"] == namespace]
    notes = [(n["time"], n["time"] + n["duration"], hz_of(n["value"])) for string in of("note_midi") for n in string]
    hop = 256 / 44100
    strings = [string for string in of("pitch_contour") if string["time"]]
    grid = np.zeros((int(max(max(string["time"]) for string in strings) / hop), len(strings)))
    for column, string in enumerate(strings):
        for time, value in zip(string["time"], string["value"]):
            if round(time / hop) < int(max(string["time"]) / hop):
                grid[round(time / hop), column] = value["frequency"]
    return notes, (np.arange(len(grid)) * hop, grid)


def from_midi(path, multi_f0):
    midi = mido.MidiFile(path)
    now, tempo, tempos, pressed, notes = Fraction(0), 500_000, set(), {}, []
    for message in mido.merge_tracks(midi.tracks):
        now += Fraction(message.time * tempo, midi.ticks_per_beat * 10**6)
        if message.time:
            tempos.add(tempo)
        if message.type == "set_tempo":
            tempo = message.tempo
        elif message.type in ("note_on", "note_off") and message.channel != 9:
            key = (message.channel, message.note)
            if message.type == "note_on" and message.velocity:
                pressed.setdefault(key, []).append(now)
            else:
                starts = pressed.pop(key, [])
                notes += [(float(start), float(now), hz_of(message.note)) for start in starts if start < now]
                if starts and starts[0] < now:
                    pressed[key] = [start for start in starts if start == now]
    if not multi_f0:
        return notes, None
    hop = min(tempos) / 1e6 / midi.ticks_per_beat
    stamps = np.arange(round(now / hop) + 2) * hop
    frequencies = [[] for _ in stamps]
    for start, end, hz in notes:
        for stamp in range(round(start / hop), round(end / hop) + 1):
            frequencies[stamp].append(hz)
    return notes, (stamps, frequencies)


def expected_cells(track, samples):
    path = track["notes"]
    if path.endswith(".csv"):
        notes, f0 = from_csv(path, track["contours"])
    elif path.endswith(".jams"):
        notes, f0 = from_guitarset(path)
    else:
        notes, f0 = from_midi(path, multi_f0=bool(track.get("contours")))
    times = frame_times(samples)
    return len(times), {
        "notes": note_cells(notes, times, NOTE_HZ),
        "onsets": note_cells(notes, times, NOTE_HZ, onsets=True),
        "contours": contour_cells(*f0, times) if f0 else note_cells(notes, times, CONTOUR_HZ),
    }
