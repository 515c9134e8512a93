"""A game in a file."""

import hashlib
import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import platformdirs

import navai
from navai.demos.kit.game import Game
from navai.files import write_file

_MAGIC = b"navai game 1"


@dataclass(frozen=True)
class Save:
    """A world's snapshot, with the seed that the rest of its game is made from."""

    seed: int
    snapshot: navai.Snapshot

    def write(self, path: Path, title: str, game: Game) -> None:
        """Replace a file atomically."""
        header = json.dumps({"seed": self.seed, **_identity(title, game)}).encode()
        rest = header + b"\n" + self.snapshot.to_bytes()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise navai.FileError(f"cannot make the folder {path.parent}: {error.strerror}") from None
        write_file(path, b"\n".join([_MAGIC, _checksum(rest), rest]), inputs=game.mesh.files)

    @classmethod
    def read(cls, path: Path, title: str, game: Game) -> Self:
        """Open a file, which must be of the same game and level as this playing. No code is run from it.

        Raises:
            FileError: It is missing or damaged, or is of another game, level or scene.
        """
        try:
            magic, checksum, rest = path.read_bytes().split(b"\n", 2)
            if magic != _MAGIC or checksum != _checksum(rest):
                raise ValueError
            text, content = rest.split(b"\n", 1)
            header, ours = json.loads(text), _identity(title, game)
            seed, differing = int(header["seed"]), [key for key in ours if header[key] != ours[key]]
        except OSError as error:
            raise navai.FileError(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, KeyError, TypeError):
            raise navai.FileError(f"{path} is damaged, or is not a saved game") from None
        if "game" in differing:
            raise navai.FileError(f"{path} is a save of {header['game']}, not of {title}")
        if "level" in differing:
            raise navai.FileError(f"{path} was saved on another level, or before this one was changed")
        if differing:
            raise navai.FileError(f"{path} was saved in a scene that placed other agents")
        return cls(seed, navai.Snapshot.from_bytes(content))


def quick_save_path(title: str, game: Game) -> Path:
    """In the user's state folder. Each game has one for each level or scene."""
    source = Path(game.scene.stage.file or next(iter(game.mesh.files), "level")).resolve()
    if getattr(sys, "frozen", False) and source.is_relative_to(home := Path(sys.executable).resolve().parent):
        source = source.relative_to(home)  # A packed game keeps its saves when its folder is moved.
    words = re.sub(r"\W+", "-", f"{title[:40]} {source.stem[:40]}".lower()).strip("-")
    name = f"{words}-{_checksum(bytes(source)).decode()[:8]}.save"
    return platformdirs.user_state_path("navai", appauthor=False) / "saves" / name


def _identity(title: str, game: Game) -> dict[str, Any]:
    level = game.mesh.level
    shape = _checksum(level.vertices.tobytes() + level.triangles.tobytes()).decode()
    return {"game": title, "level": shape, "player": game.agent.id}


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
