"""What the screens with a menu have in common."""

from pygame import FRect, Surface, transform

from navalrogue.play.app import App, Screen
from navalrogue.play.controls import Input
from navalrogue.play.run import Run
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, Menu, draw_row

UPGRADE_ICONS = ("shield", "wheel", "drop", "cannon", "wind")  # by Stat


class MenuScreen(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.menu = Menu(app.window.sound.play)
        self._backdrop: Surface | None = None

    def items(self) -> list[Item]:
        raise NotImplementedError

    def back(self) -> None:
        self.app.pop()

    def handle(self, event: Input) -> None:
        if event.menu == "back":
            self.back()
        else:
            self.menu.handle(event, self.items())

    def sheet(self, width: float, height: float) -> FRect:
        return FRect(0, 0, width, height).move_to(center=self.app.window.canvas.rect.center)

    def freeze(self, backdrop: Surface) -> None:
        self._backdrop = backdrop

    def draw_frozen(self, canvas: Canvas) -> Surface:
        """The picture that `freeze` was given, which is returned for a screen above this one."""
        assert self._backdrop is not None
        if self._backdrop.size != canvas.surface.size:
            self._backdrop = transform.smoothscale(self._backdrop, canvas.surface.size)
        canvas.surface.blit(self._backdrop, (0, 0))
        return self._backdrop

    def draw_rows(self, canvas: Canvas, items: list[Item], first: int = 0) -> None:
        for item in items[first:]:
            draw_row(canvas, item, item is self.menu.focused(items))

    def draw_footer(self, canvas: Canvas, back: str = "Back") -> None:
        label = self.app.window.controls.label
        text = f"`{label('accept')}` Choose" + f"      `{label('back')}` {back}" * bool(back)
        draw_keys(canvas, text)


class Interlude(MenuScreen):
    """Over the sea as it stood, blurred."""

    def __init__(self, app: App, run: Run) -> None:
        super().__init__(app)
        self.run, canvas = run, Canvas(app.window.canvas.surface.copy())
        run.view.draw(canvas, run.offset_s, hud=False)
        self.freeze(canvas.frosted())


def draw_keys(canvas: Canvas, text: str) -> None:
    plate = FRect(0, 0, round(canvas.prompt_width(text, theme.SMALL_STRONG)) + 24, 36)
    plate.center = canvas.rect.centerx, canvas.rect.h - 28
    canvas.panel(plate, theme.GLASS, theme.CLEAR)
    canvas.prompt(text, plate.center, theme.SMALL_STRONG)


def draw_heading(canvas: Canvas, sheet: FRect, title: str) -> None:
    canvas.panel(sheet, theme.SLATE, theme.BRASS_EDGE, 14)
    canvas.text(title, (sheet.x + 32, sheet.y + 46), theme.TITLE)
    canvas.rule(sheet.x + 32, sheet.right - 32, sheet.y + 80, theme.BRASS_EDGE)


def draw_gold(canvas: Canvas, gold: int, right: float, y: float, colour: theme.Colour = theme.BRASS) -> None:
    figure = canvas.text(str(gold), (right, y - 1), theme.FIGURE, colour, "midright")
    canvas.icon("coin", (figure.x - 15, y), 18, colour)


def draw_ornament(canvas: Canvas, x: float, y: float, reach: float) -> None:
    canvas.rule(x - reach, x - 14, y, theme.BRASS_EDGE)
    canvas.rule(x + 14, x + reach, y, theme.BRASS_EDGE)
    canvas.icon("crate", (x, y + 0.5), 10, theme.BRASS)
