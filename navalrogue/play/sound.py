"""Plays the synthesised sounds. With no audio device the game is silent, and otherwise the same."""

import threading

import numpy as np
import pygame

from navalrogue.play import synth
from navalrogue.play.stored.profile import Preferences

_CHANNELS = 24
_MOST_AT_ONCE = 4  # of one effect


def _sound_of(wave: synth.Wave) -> pygame.mixer.Sound:
    return pygame.mixer.Sound(buffer=(wave * 32767).astype(np.int16).repeat(2).tobytes())


class Sound:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._effects: dict[str, pygame.mixer.Sound] = {}
        self._loops: dict[str, pygame.mixer.Sound] = {}
        self._synthesis = threading.Thread(target=self._synthesise)

    def start(self) -> None:
        """Open the device, if there is one. The sounds join in as they are made."""
        if self._synthesis.ident:
            return
        try:
            pygame.mixer.init(synth.RATE, -16, 2, 512, allowedchanges=0)
        except pygame.error:
            return
        pygame.mixer.set_num_channels(_CHANNELS)
        self._synthesis.start()

    def _synthesise(self) -> None:
        self._effects = {name: _sound_of(wave) for name, wave in synth.effects().items()}
        self._loops = {"surf": _sound_of(synth.surf()), "music": _sound_of(synth.music())}
        self.adjust(self._preferences)
        for loop in self._loops.values():
            loop.play(loops=-1, fade_ms=1500)

    def adjust(self, preferences: Preferences) -> None:
        self._preferences = preferences
        for name, loop in self._loops.items():
            loop.set_volume(preferences.volume * (preferences.music if name == "music" else 1))

    def play(self, name: str, loudness: float = 1.0, pan: float = 0.0) -> None:
        """`pan` runs from -1 on the left to 1 on the right."""
        effect = self._effects.get(name)
        if effect and effect.get_num_channels() < _MOST_AT_ONCE and (channel := effect.play()):
            volume = self._preferences.volume * loudness
            channel.set_volume(volume * min(1, 1 - 0.7 * pan), volume * min(1, 1 + 0.7 * pan))

    def close(self) -> None:
        if self._synthesis.ident:
            self._synthesis.join()
        for sound in (*self._effects.values(), *self._loops.values()):
            sound.stop()
