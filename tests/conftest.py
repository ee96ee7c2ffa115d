import os

import navalrogue  # noqa: F401 (registers the environments)

# Tests open no window and play no sound.
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

# Torch's threads wait for each other by spinning, which crawls when test processes share the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
