"""Drives the game's window in this process, a frame at a time, with events posted to pygame's queue."""

import pygame

from navalrogue.kernels.records import named
from navalrogue.play.screens.loading import Loading
from navalrogue.state import PLAYER, TICK_S


def post_key(name, down=True):
    scancode = getattr(pygame, f"KSCAN_{name.upper()}")
    pygame.event.post(pygame.Event(pygame.KEYDOWN if down else pygame.KEYUP, scancode=scancode, key=0))


class Driver:
    def __init__(self, app):
        self.app = app
        self.settle()

    @property
    def screen(self):
        return self.app.screens[-1]

    @property
    def showing(self):
        return type(self.screen).__name__

    @property
    def world(self):
        """The live record of the match on the stack, which a test may change."""
        run = next(screen.run for screen in self.app.screens if hasattr(screen, "run"))
        return named(run.match.batch.worlds)[0]

    @property
    def ship(self):
        return self.world.ships[PLAYER]

    @property
    def notices(self):
        return "\n".join(self.app.window.notices)

    def settle(self):
        """One frame, and then as many as it takes to finish loading. No game time passes."""
        self.app.frame(0)
        while self.app.screens and isinstance(self.screen, Loading):
            self.app.frame(0)
        return self

    def wait(self, seconds):
        """Game time passes a tick at a time, and is drawn once."""
        self.app.frame(0)
        for _ in range(round(seconds / TICK_S)):
            self.screen.update(TICK_S + 1e-9)
        return self.settle()

    def press(self, *names):
        for name in names:
            post_key(name)
            post_key(name, down=False)
        return self.settle()

    def hold(self, name, seconds):
        post_key(name)
        self.wait(seconds)
        post_key(name, down=False)
        return self.wait(TICK_S)

    def pad(self, *names):
        for name in names:
            for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                pygame.event.post(pygame.Event(kind, button=getattr(pygame, f"CONTROLLER_BUTTON_{name.upper()}")))
        return self.settle()

    def mouse(self, kind, at, **fields):
        scale = self.app.window.canvas.scale
        pygame.event.post(pygame.Event(kind, pos=(at[0] * scale, at[1] * scale), **fields))
        return self

    def click(self, at):
        self.mouse(pygame.MOUSEBUTTONDOWN, at, button=1).mouse(pygame.MOUSEBUTTONUP, at, button=1)
        return self.settle()

    def item(self, label):
        return next(item for item in self.screen.items() if item.label == label)

    def choose(self, label):
        """Click a menu's item, on its label."""
        rect = self.item(label).rect
        return self.click((rect.x + 20, rect.centery))

    def dock(self, gold=0):
        self.ship.position_m, self.ship.gold, self.ship.sea_room_m = self.world.ports[0].berth_m, gold, 0
        return self.wait(TICK_S).press("f")

    def sink(self, ships):
        """Sink a set of ships, and wait for whatever screen follows."""
        world = self.world
        for index in range(world.rules.ship_count):
            if ships >> index & 1:
                world.ships[index].durability = 0
        world.holed |= ships
        world.awake |= ships
        return self.wait(3)
