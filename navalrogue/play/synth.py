"""Every sound of the game, made from sines and noise."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Wave = NDArray[np.floating]

RATE = 22_050
_QUAVER_S = 0.25
_BAR = 6  # quavers
_NOTES = {"A,": -12, "C": -9, "D": -7, "E": -5, "F": -4, "G": -2, "A": 0, "B": 2, "c": 3, "d": 5, "e": 7, "f": 8}
_CHORDS = {"Dm": (-19, 3), "C": (-21, 4), "F": (-16, 4), "G": (-26, 4), "Am": (-24, 3)}  # root and third
# A jig in D Dorian: each bar is a chord, then notes with their lengths in quavers.
_VERSE = "Dm D2 D1 F2 G1|Dm A3 A2 B1|C c2 A1 G2 E1|C C3 E2 G1|Dm A2 d1 d2 c1|F A2 F1 G2 A1|C G2 E1 C2 E1|Dm D6"
_CHORUS = "F c2 c1 A2 c1|C e3 c2 G1|Dm d2 e1 f2 e1|Am c3 A3|F c2 A1 F2 A1|G B2 d1 B2 G1|Am A2 G1 E2 C1|Dm D6"


def _times(seconds: float) -> Wave:
    return np.arange(int(seconds * RATE), dtype=np.float32) / RATE


def _noise(seconds: float, low_hz: float, high_hz: float) -> Wave:
    """It repeats without a seam."""
    count = int(seconds * RATE)
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(int(high_hz)).standard_normal(count))
    wave = np.fft.irfft(spectrum * hertz / (hertz + low_hz) / (1 + (hertz / high_hz) ** 2), count)
    return np.asarray(wave / np.abs(wave).max())


def _struck(wave: Wave, decay_s: float, attack_s: float = 0.003) -> Wave:
    t = np.arange(len(wave), dtype=np.float32) / RATE
    return np.asarray(wave * np.exp(-t / decay_s) * np.minimum(np.minimum(t / attack_s, (t[-1] - t) / 0.03), 1))


def _thud(seconds: float, start_hz: float, end_hz: float) -> Wave:
    hertz = end_hz + (start_hz - end_hz) * np.exp(-_times(seconds) / 0.06)
    return _struck(np.sin(2 * np.pi * np.cumsum(hertz) / RATE), seconds / 4)


def _partial(semitone: float, multiple: float, seconds: float) -> Wave:
    return np.asarray(np.sin(2 * np.pi * 440 * 2 ** (semitone / 12) * multiple * _times(seconds)))


@functools.cache
def _pluck(semitone: int, seconds: float = 1.2) -> Wave:
    return _mix([(0, _struck(_partial(semitone, n, seconds), seconds / 3 / n) / n**1.3) for n in range(1, 7)])


@functools.cache
def _reed(semitone: int, seconds: float) -> Wave:
    """Two ranks slightly out of tune with each other, like a concertina's."""
    ranks = [(0, _partial(semitone + beat, n, seconds) / n**1.7) for n in range(1, 6) for beat in (-0.04, 0.04)]
    return _struck(_mix(ranks), 1.5, 0.04) / 2


def _bell(semitone: float, seconds: float) -> Wave:
    modes = ((1, 1), (2, 0.45), (2.76, 0.3), (4.07, 0.12))
    return _mix([(0, _struck(_partial(semitone, n, seconds), seconds / 4 / n) * gain) for n, gain in modes])


def _mix(parts: Sequence[tuple[float, Wave]]) -> Wave:
    """Each wave from its time in seconds."""
    mixed = np.zeros(max(int(start_s * RATE) + len(wave) for start_s, wave in parts), np.float32)
    for start_s, wave in parts:
        mixed[int(start_s * RATE) :][: len(wave)] += wave
    return mixed


def _at_peak(wave: Wave, peak: float) -> Wave:
    return np.asarray(wave * (peak / np.abs(wave).max()))


def _phrase(semitones: tuple[int, ...], gap_s: float, last_s: float) -> Wave:
    lengths = [gap_s] * (len(semitones) - 1) + [last_s]
    notes = [
        _mix([(0, _reed(note, seconds)), (0, _pluck(note - 12))])
        for note, seconds in zip(semitones, lengths, strict=True)
    ]
    return _mix([(place * gap_s, note) for place, note in enumerate(notes)])


def _chimes(semitones: tuple[int, ...], gap_s: float, seconds: float) -> Wave:
    return _mix([(gap_s * place, _bell(note, seconds)) for place, note in enumerate(semitones)])


def effects() -> dict[str, Wave]:
    gun = _mix(
        [
            (0, _thud(0.7, 150, 48)),
            (0, _struck(_noise(1.2, 40, 500), 0.22)),
            (0, _struck(_noise(0.2, 600, 3000), 0.03)),
        ]
    )
    link = _struck(_noise(0.08, 1800, 3200), 0.015)
    blast = np.tanh(2 * _mix([(0, _thud(1.1, 120, 38)), (0, _struck(_noise(1.6, 40, 800), 0.3))]))
    thunder = _mix([(start_s, _struck(_noise(2.6, 25, 190), 0.6, 0.08)) for start_s in (0, 0.35, 0.9)])
    waves = {
        "volley": (0.9, np.tanh(_mix([(start_s, gun) for start_s in (0, 0.05, 0.13, 0.17, 0.26)]))),
        "hit": (0.5, _mix([(0, _thud(0.25, 260, 110)), (0, _struck(_noise(0.35, 500, 1900), 0.06))])),
        "splash": (0.2, _struck(_noise(0.8, 700, 2400), 0.18, 0.04)),
        "land_hit": (0.3, _mix([(0, _thud(0.3, 120, 60)), (0, _struck(_noise(0.4, 100, 700), 0.08))])),
        "sinking": (0.8, _mix([(0, _thud(1.8, 90, 34)), (0, _struck(_noise(3, 50, 420), 0.9, 0.25))])),
        "loot": (0.4, _chimes((19, 24, 22, 29), 0.06, 0.5)),
        "repair": (0.5, _mix([(0.16 * place, _thud(0.12, 620, 330)) for place in range(3)])),
        "upgrade": (0.45, _chimes((5, 9, 12, 17), 0.08, 1.2)),
        "port_sighted": (0.35, _mix([(0, _bell(12, 1.8)), (0.35, _bell(12, 1.8))])),
        "rumour": (0.3, _phrase((-7, -4, -5), 0.2, 0.8)),
        "boss_sighted": (0.5, _phrase((-19, -18, -19), 0.5, 1.4)),
        "boss_roused": (0.7, _mix([(0, _phrase((-19, -19, -12), 0.22, 1.3)), (0.44, _thud(1.2, 110, 50))])),
        "ability": (0.35, _mix([(0, _struck(_noise(0.5, 500, 1500), 0.2, 0.12)), (0.05, _pluck(7, 0.5) / 2)])),
        "shell_burst": (0.8, blast),
        "mine": (0.9, _mix([(0, blast), (0.1, _struck(_noise(1.4, 700, 2400), 0.35, 0.1) / 2)])),
        "effect": (0.25, _mix([(0.045 * place, _struck(_noise(0.1, 900, 2600), 0.03)) for place in range(5)])),
        "parry": (0.3, _mix([(0, _bell(26, 0.25)), (0, _thud(0.1, 700, 400))])),
        "nerve": (0.25, _phrase((-12, -7), 0.14, 0.4)),
        "key_taken": (0.55, _chimes((5, 12, 17, 21, 24), 0.13, 2.0)),
        "lagoon_open": (0.7, _mix([(0, thunder), (0.3, _phrase((-7, 0, 5, 12), 0.3, 1.6) / 2)])),
        "guard_returned": (0.35, _phrase((-14, -14), 0.25, 0.6)),
        "reinforcement": (0.45, _phrase((-19, -12, -14), 0.35, 1.1)),
        "ambush": (0.65, _mix([(0, _phrase((-12, -11, -12, -11), 0.11, 0.7)), (0, _thud(0.9, 130, 55))])),
        "power_up": (0.4, _chimes((12, 16, 19, 24, 28), 0.05, 0.7)),
        "whirlpool": (0.45, _struck(_noise(1.6, 150, 900) * (1 + np.sin(40 * _times(1.6) ** 2) / 2), 0.6, 0.2)),
        "wreck": (0.45, _mix([(0, _thud(0.3, 200, 90)), (0.15, _chimes((19, 24, 22, 29), 0.06, 0.5) / 2)])),
        "guide": (0.35, _phrase((0, 7, 3), 0.16, 0.7)),
        "business": (0.4, _mix([(0, _thud(0.15, 300, 160)), (0.1, _chimes((19, 24), 0.07, 0.6) / 2)])),
        "contract_ended": (0.4, _chimes((17, 12, 17), 0.18, 1.2)),
        "wind_shift": (0.2, _struck(_noise(2.4, 300, 800), 0.9, 0.7)),
        "storm_closing": (0.8, thunder),
        "anchor": (0.25, _mix([(0.055 * place, link * (1 - place / 14)) for place in range(12)])),
        "loaded": (0.18, _mix([(0, _thud(0.06, 900, 520)), (0.07, _thud(0.08, 1200, 700))])),
        "victory": (0.6, _phrase((-7, -3, 0, 5, 0, 5), 0.18, 1.8)),
        "defeat": (0.55, _phrase((0, -2, -4, -5, -7), 0.4, 2.0)),
        "move": (0.1, _thud(0.05, 820, 600)),
        "accept": (0.22, _mix([(0, _pluck(5, 0.4)), (0.06, _pluck(12, 0.4))])),
        "refuse": (0.25, _thud(0.16, 190, 130)),
    }
    return {name: _at_peak(wave, peak) for name, (peak, wave) in waves.items()}


def surf() -> Wave:
    swell = 0.55 + 0.3 * np.sin(2 * np.pi * _times(12) / 6) + 0.15 * np.sin(2 * np.pi * _times(12) / 4)
    return _at_peak(_noise(12, 120, 650) * swell, 0.16)


def music() -> Wave:
    """A loop of 48 seconds: the tune plucked, then on the reeds."""
    drum, parts = _thud(0.35, 130, 62), list[tuple[float, Wave]]()
    bars = f"{_VERSE}|{_CHORUS}".split("|") * 2
    for number, bar in enumerate(bars):
        start, (chord, *notes) = number * _BAR, bar.split()
        root, third = _CHORDS[chord]
        for quaver, rise in enumerate((0, 7, 12, 12 + third, 12, 7)):
            parts.append(((start + quaver) * _QUAVER_S, _pluck(root + rise) * (0.3 if quaver else 0.6)))
        parts += [((start + quaver) * _QUAVER_S, drum * gain) for quaver, gain in ((0, 0.4), (3, 0.25), (5, 0.12))]
        for note in notes:
            pitch, quavers = _NOTES[note[:-1]], int(note[-1])
            voice = _pluck(pitch) * 0.7 if 2 * number < len(bars) else _reed(pitch, quavers * _QUAVER_S) * 0.5
            parts.append((start * _QUAVER_S, voice))
            start += quavers
    dry, length = _mix(parts), int(len(bars) * _BAR * _QUAVER_S * RATE)
    loop = dry[:length]
    loop[: len(dry) - length] += dry[length:]
    echoes = sum(
        np.roll(loop, int(delay_s * RATE)) * gain for delay_s, gain in ((0.083, 0.2), (0.19, 0.15), (0.37, 0.1))
    )
    return _at_peak(loop + echoes, 0.4)
