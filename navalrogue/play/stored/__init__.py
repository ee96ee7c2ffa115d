"""The profile, saved games and replays, which `docs/formats.md` describes. Nothing here needs pygame."""
