"""What becomes of each feature and choice when the world is mirrored along the ship's keel."""

import re

_SIDES = {"port": "starboard", "starboard": "port"}
_SIDED = re.compile(r"(?<=^own\.)(port|starboard)(?=_arc$)|(?<=^chart\.unexplored\.)(port|starboard)$")
_PROBE_DEGREES = re.compile(r"(land\.probe_m\.\d+_)(\d+)")
_TOWARDS_PORT = re.compile(r"[._](port|port_m|port_mps|turning_radps)$|^ships\.\d+\.arc$")


def mirror_choice(choice: str) -> str:
    return _SIDES.get(choice, choice)


def mirror_feature(name: str) -> str:
    if probe := _PROBE_DEGREES.fullmatch(name):
        return f"{probe[1]}{-int(probe[2]) % 360}"
    return _SIDED.sub(lambda side: _SIDES[side[0]], name)


def changes_sign(name: str) -> bool:
    return bool(_TOWARDS_PORT.search(name)) and mirror_feature(name) == name and name != "purse.in_port"
