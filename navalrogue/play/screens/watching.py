"""An agent at the helm, live. Tree files are read again whenever they are saved."""

from pathlib import Path

import pygame

from navalrogue.actions import Actions
from navalrogue.ai import Tree, load_tree
from navalrogue.errors import NavalRogueError
from navalrogue.play.app import App
from navalrogue.play.controls import Input
from navalrogue.play.hud.trading import TradeKeys
from navalrogue.play.match import Match
from navalrogue.play.run import Run
from navalrogue.play.screens.observing import Observing, Tool
from navalrogue.play.stored.frames import Outline, outline_of
from navalrogue.play.ui.canvas import Canvas
from navalrogue.state import LAST_LEVEL, PLAYER, TICK_S

_POLL_S = 0.3


def _stamp(tree: Tree) -> list[tuple[int, int] | None]:
    """Changes when any of the tree's files does."""

    def of(path: Path) -> tuple[int, int] | None:
        try:
            return (status := path.stat()).st_mtime_ns, status.st_size
        except OSError:  # some editors remove a file for a moment as they save it
            return None

    return [of(path) for path in tree.files]


class Watching(Observing):
    caption = "Watching"

    def __init__(self, app: App, match: Match, speed: float, debugger: str, record_to: Path | None) -> None:
        super().__init__(app, speed, debugger)
        self.match, self._record_to = match, record_to
        self.at_helm, self._trades = False, TradeKeys()
        self._stamps = {root: _stamp(tree) for root, tree in match.batch.trees.items()}
        self._outlines: dict[int, Outline] = {}
        self._unpolled_s = 0.0
        self._open_run()

    def _open_run(self) -> None:
        self.run = Run(self.match, self.app.window, self._record_to)
        self.view, self.records = self.run.view, self.run.recorder.frame

    def _next_level(self) -> None:
        self.run.close()
        self.match.restart((self.match.setup.level + 1) % (LAST_LEVEL + 1))
        self._open_run()

    def outline(self, root: int) -> Outline | None:
        if root in self.match.batch.trees and root not in self._outlines:
            self._outlines[root] = outline_of(self.match.batch.trees[root])
        return self._outlines.get(root)

    def scores(self) -> list[float]:
        marks = self.match.batch.marks[0, self.view.followed]
        return list(marks["score"].tolist())

    def _swap_helm(self) -> None:
        self.at_helm = not self.at_helm
        if self.at_helm:
            self.speed = min(self.speed, 1.0)
            self.view.follow(PLAYER)

    def tools(self) -> list[Tool]:
        tools = [
            *super().tools(),
            Tool("wheel", "Helm", pygame.KSCAN_H, "Back", self._swap_helm, self.at_helm),
            Tool("chevron", "Next", pygame.KSCAN_N, "RT", self._next_level),
        ]
        if not self.at_helm:
            return tools
        # The ship's own keys and buttons come first.
        keys = self.app.window.controls.bindings().values()
        return [
            tool._replace(
                scancode=-1 if tool.scancode in keys and tool.label != "Helm" else tool.scancode,
                button=tool.button if tool.button in ("Start", "Back") else "",
            )
            for tool in tools
        ]

    def handle(self, event: Input) -> None:
        if not self.at_helm or event.scancode == pygame.KSCAN_ESCAPE:
            super().handle(event)
        elif not (self.use_tool(event) or self.view.click_slot(event)):
            self._trades.handle(event, self.app.window.controls)

    def _orders(self) -> Actions | None:
        if not self.at_helm:
            return None
        return self.app.window.controls.take_action(self.run.world, self._trades.take())

    def step(self) -> None:
        self.paused = True
        if not self.run.ended:
            self.run.offset_s = 0.0
        self._advance(TICK_S)

    def _advance(self, seconds: float) -> None:
        run, self.view.controls = self.run, self.app.window.controls if self.at_helm else None
        run.advance(seconds, self._orders)
        if not run.seen_out:
            return
        if self.match.over:
            self._next_level()
        elif self.match.batch.worlds["run"][0] != run.world.run:
            run.close()
            self._open_run()
        elif not self.at_helm or self._trades.pending.trade:  # a campaign waits for the victory's choice
            run.tick(self._orders())

    def _reload_trees(self) -> None:
        for root, before in list(self._stamps.items()):
            tree = self.match.batch.trees[root]
            if (stamp := _stamp(tree)) == before:
                continue
            self._stamps[root] = stamp
            try:
                edited = load_tree(tree.files[0])
            except NavalRogueError as error:
                self.app.window.notify(f"Still sailing the last good tree. {error}")
                continue
            del self._stamps[root]
            self._stamps[self.match.replace_tree(root, edited)] = _stamp(edited)
            self.app.window.notices.clear()
            self.app.window.notify(f"Reloaded {edited.name}")

    def update(self, seconds: float) -> None:
        self._unpolled_s += seconds
        if self._unpolled_s > _POLL_S:
            self._unpolled_s = 0.0
            self._reload_trees()
        if not self.paused:
            self._advance(min(seconds, 0.25) * self.speed)

    def draw(self, canvas: Canvas) -> None:
        setup = self.match.setup
        captain = "You have the helm" if self.at_helm else Path(setup.agent).stem
        self.draw_scene(canvas, self.run.offset_s, captain, setup)
        if self.at_helm:
            self._trades.draw(canvas, self.run.world)

    def leave(self) -> None:
        self.run.close()
