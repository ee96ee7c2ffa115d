"""The game in a window. `match`, `keys` and everything in `stored` can be imported without pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
