"""What an observer knows of one target."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Recollection:
    """What an observer knows of one target. From `Agents`, each field is an array with a row for each.

    Attributes:
        known: Whether it has the target in mind at all.
        visible: Whether it saw the target when it last looked.
        awareness: Its meter for the target, from 0 to 1.
        last_known_position: NaN if the target is not known.
        time_unseen: Seconds since it last saw the target; infinite if it has not.
        time_unsensed: Seconds since it last saw it, heard it or was told of it.
    """

    known: Any
    visible: Any
    awareness: Any
    last_known_position: Any
    time_unseen: Any
    time_unsensed: Any
