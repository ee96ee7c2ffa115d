"""Sound, picture, hints and keys."""

from functools import partial

from pygame import FRect, Surface

from navalrogue.play.app import App
from navalrogue.play.controls import RESERVED, Input, key_label
from navalrogue.play.keys import HELM_COMMANDS, KIT_COMMANDS, Command
from navalrogue.play.screens.menus import MenuScreen, draw_heading
from navalrogue.play.stage import PICTURES
from navalrogue.play.stored.profile import Profile
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.play.ui.menu import Item, draw_tile, next_of, stack


class SettingsScreen(MenuScreen):
    caption = "Settings"

    def __init__(self, app: App, backdrop: Surface) -> None:
        super().__init__(app)
        self.freeze(backdrop)

    def _slider(self, label: str, name: str, note: str = "") -> Item:
        share = getattr(self.app.profile.preferences, name)

        def slide(to: float) -> None:
            if (notch := min(max(round(to, 1), 0.0), 1.0)) != share:
                self.app.prefer(name, notch)

        return Item(label, adjust=lambda step: slide(share + step / 10), share=share, slide=slide, note=note)

    def _switch(self, label: str, name: str, note: str) -> Item:
        on = getattr(self.app.profile.preferences, name)
        return Item(label, value="On" if on else "Off", adjust=lambda _: self.app.prefer(name, not on), note=note)

    def _keys_item(self, title: str, commands: dict[str, Command]) -> Item:
        app = self.app
        return Item(title, lambda: app.push(KeysScreen(app, self.draw_frozen(app.window.canvas), title, commands)))

    def _teach_again(self) -> None:
        self.app.change(lambda profile: profile.hints_learned.clear())
        self.app.prefer("hints", True)

    def items(self) -> list[Item]:
        app, picture = self.app, self.app.profile.preferences.picture
        items = [
            self._slider("Volume", "volume"),
            self._slider("Music", "music"),
            self._slider("Brightness", "brightness", "Of night and foul weather. What is hidden stays hidden."),
            self._switch("Full screen", "fullscreen", "F11 does the same."),
            Item(
                "Resolution",
                value=picture,
                adjust=lambda step: app.prefer("picture", next_of(list(PICTURES), picture, step)),
                note="Automatic draws fewer pixels when the machine falls behind.",
            ),
            self._switch("Mouse steering", "mouse_steering", "The ship turns to the side that the pointer is on."),
            self._switch("Hints", "hints", "Each hint shows until you have followed it once."),
            Item("Show all hints again", self._teach_again, enabled=bool(app.profile.hints_learned)),
            self._keys_item("Keys", HELM_COMMANDS),
            self._keys_item("Keys for shot and abilities", KIT_COMMANDS),
            Item("Back", self.back),
        ]
        sheet = self._sheet()
        return stack(items, sheet.x + 32, sheet.y + 100, sheet.w - 64, 43)

    def _sheet(self) -> FRect:
        return self.sheet(520, 624).move(0, -14)

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, items = self._sheet(), self.items()
        draw_heading(canvas, sheet, "Settings")
        self.draw_rows(canvas, items)
        canvas.text(
            self.menu.focused(items).note, (sheet.centerx, sheet.bottom - 30), theme.SMALL, theme.MUTED, "center"
        )
        self.draw_footer(canvas)


_ELSEWHERE = {  # the mouse's and the gamepad's
    "steer_port": ("Pointer", "Stick left"),
    "steer_starboard": ("Pointer", "Stick right"),
    "lower_sails": ("Wheel up", "Stick up"),
    "furl_sails": ("Wheel down", "Stick down"),
    "guns_port": ("Left button", "LT"),
    "guns_starboard": ("Right button", "RT"),
    "anchor": ("Middle button", "X"),
    "trade": ("Click the prompt", "A"),
    "chart": ("Click the minimap", "Y"),
    "next_shot": ("Click a shot", "LB"),
    "next_ability": ("", "RB"),
    "use_ability": ("Click an ability", "B"),
}


class KeysScreen(MenuScreen):
    caption = "Keys"

    def __init__(self, app: App, backdrop: Surface, title: str, commands: dict[str, Command]) -> None:
        super().__init__(app)
        self.freeze(backdrop)
        self._title, self._commands = title, commands
        self._awaited = ""  # the command whose new key is the next one pressed

    def _sheet(self) -> FRect:
        return self.sheet(760, 600)

    def _await(self, command: str) -> None:
        self._awaited = command

    def items(self) -> list[Item]:
        items = [Item(command.title, partial(self._await, name)) for name, command in self._commands.items()]
        items += [Item("Restore the default keys", lambda: self.app.prefer("keys", {})), Item("Back", self.back)]
        sheet = self._sheet()
        return stack(items, sheet.x + 32, sheet.y + 122, sheet.w - 64, 41)

    def _bind(self, command: str, scancode: int) -> None:
        """A command that had the key takes the one that this leaves free."""
        keys = self.app.window.controls.bindings()
        keys = {name: keys[command] if code == scancode else code for name, code in keys.items()} | {
            command: scancode
        }

        def edit(profile: Profile) -> None:
            profile.preferences.keys = profile.preferences.keys | keys

        self.app.change(edit)

    def handle(self, event: Input) -> None:
        if not self._awaited:
            super().handle(event)
        elif event.scancode or event.button or event.click:
            if event.scancode and event.scancode not in RESERVED:
                self._bind(self._awaited, event.scancode)
            self._awaited = ""

    def draw(self, canvas: Canvas) -> None:
        self.draw_frozen(canvas)
        sheet, items, keys = self._sheet(), self.items(), self.app.window.controls.bindings()
        draw_heading(canvas, sheet, self._title)
        columns = [sheet.x + offset for offset in (270, 430, 600)]
        for x, device in zip(columns, ("Keyboard", "Mouse", "Gamepad"), strict=True):
            canvas.text(device, (x, sheet.y + 103), theme.CAPTION, theme.MUTED)
        for item, name in zip(items, self._commands, strict=False):
            y = item.rect.centery
            draw_tile(canvas, item.rect, item is self.menu.focused(items))
            canvas.text(item.label, (item.rect.x + 16, y), theme.STRONG)
            if name == self._awaited:
                canvas.text("Press a key…", (columns[0], y), theme.STRONG, theme.BRASS)
            else:
                canvas.keycap(key_label(keys[name]), (columns[0], y))
            for x, other in zip(columns[1:], _ELSEWHERE.get(name, ("", "")), strict=True):
                canvas.text(other, (x, y), theme.SMALL, theme.MUTED)
        self.draw_rows(canvas, items, len(self._commands))
        self.draw_footer(canvas)
