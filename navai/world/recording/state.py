"""A world's state in named parts, which can be compared, hashed and loaded one by one."""

import json
import zlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from navai._archive import Arrays
from navai._errors import FileError
from navai.world.recording.edits import edited, edits_between
from navai.world.recording.roles import RolePlayers, Roles
from navai.world.snapshots import snapshot
from navai.world.state.kept import as_json, crc_of
from navai.world.state.saved import Saved
from navai.world.step import Simulation

_WIDTH = 1021  # Words. A prime, so that no row of agents lines up with it.


def bytes_in(array: NDArray[Any]) -> NDArray[np.uint8]:
    """An array's bytes, not copied unless they are scattered."""
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def checksum(array: NDArray[Any]) -> int:
    """A CRC-32. Most of a large array goes in as sums along and across a grid, which read memory far faster."""
    content = bytes_in(array)
    bulk = len(content) - len(content) % (8 * _WIDTH)
    value = zlib.crc32(content[bulk:].data, len(content) % 2**32)
    if bulk:
        grid = content[:bulk].view("<u8").reshape(-1, _WIDTH)
        for axis in (0, 1):
            value = zlib.crc32(grid.sum(axis).data, value)
    return value


@dataclass
class State:
    """A snapshot's fields, each as JSON, and its arrays."""

    fields: dict[str, str]
    arrays: Arrays

    @classmethod
    def of(cls, simulation: Simulation, roles: Roles) -> Self:
        """The present state, whose arrays are the world's own. Reading it leaves the world exactly as it is."""
        saved, profiles = snapshot.gather(simulation), simulation.profiles.all[1:]
        fields, arrays = saved.fields, saved.arrays
        fields["roles"] = [roles.of(profile.behaviour) for profile in profiles]
        fields["role_counts"] = sorted(roles.counts.items())
        # A snapshot acts on changed settings first. Doing so here could overwrite what is next set on single agents.
        fields["applied"] = [profile.applied for profile in profiles]
        if fields["edited_contents"] is not None:  # Opening a door should not store every obstacle.
            fields["edited_contents"] = edits_between(fields["contents"], fields["edited_contents"])
        return cls({name: as_json(value) for name, value in fields.items()}, arrays)

    def copy(self) -> "State":
        """One that stays as it is when the world moves on."""
        return State(self.fields, {name: array.copy() for name, array in self.arrays.items()})

    def hashes(self) -> dict[str, int]:
        """Each part's checksum, in order of name."""
        fields = {name: crc_of(text) for name, text in self.fields.items()}
        arrays = {name: checksum(array) for name, array in self.arrays.items()}
        return {name: fields.get(name, 0) ^ arrays.get(name, 0) for name in sorted(fields | arrays)}

    def load_into(self, simulation: Simulation, players: RolePlayers) -> None:
        """Put a world into this state, with all the checks that a snapshot from a file gets."""
        fields = {name: json.loads(text) for name, text in self.fields.items()}
        if fields["edited_contents"] is not None:
            fields["edited_contents"] = edited(json.loads(self.fields["contents"]), fields["edited_contents"])
        behaviours = [players.player(role) for role in fields["roles"]]
        if (
            len({id(each) for each in behaviours}) < len(behaviours)
            or fields["mesh"] != simulation.mesh._live.fingerprint
        ):
            raise FileError("one of its states does not fit its behaviours or its navmesh")
        snapshot.load(simulation, Saved(fields, self.arrays), behaviours, check=True)
        players.counts = {str(name): int(count) for name, count in fields["role_counts"]}
        for profile, applied in zip(simulation.profiles.all[1:], fields["applied"], strict=True):
            profile.applied = {name: applied.get(name, value) for name, value in profile.applied.items()}
