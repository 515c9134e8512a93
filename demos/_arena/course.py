"""The movement course: a zone for each lesson, against the clock."""

import math
from typing import NamedTuple

import navai
from navai.demos.kit import Game, Part, kept, number_of, with_role
from navai.demos.kit.markup import facing_of
from navai.demos.kit.player import Hops, Platforms, PlayerEvent, Slide
from navai.demos.kit.vectors import angles_of


class Lesson(NamedTuple):
    """What a zone's prompt says. A word in square brackets is a key."""

    title: str
    advice: str


LESSONS = {
    "slide": Lesson("SLIDE", "Sprint with [Shift] then hold [C] to slide under"),
    "slide_jump": Lesson("SLIDE-JUMP", "Slide with [Shift] [C] then hold [Space] at the edge to fly further"),
    "hops": Lesson("HOP CHAIN", "Slide-jump, keep [C] down to land in a slide, and [Space] again"),
    "mantle": Lesson("MANTLE", "Push [W] at a ledge and press [Space] to climb it"),
    "platforms": Lesson("PLATFORMS", "Step on, and they carry you. [Space] keeps their speed"),
    "downhill": Lesson("DOWNHILL", "A slide gathers speed on a slope: [Shift] [C] to the finish"),
}
_FINISH = "finish"
_HEADROOM = 6.0


class Zone:
    """A node whose role is "zone": a box that runs "length" metres ahead of it, and is "width" across.

    Falling more than "drop" metres below it puts the player back at the node.
    """

    def __init__(self, node: navai.Node) -> None:
        self.lesson = str(node.extras.get("lesson", ""))
        if self.lesson not in (*LESSONS, _FINISH):
            choices = ", ".join([*LESSONS, _FINISH])
            raise navai.LevelError(f"zone {node.name!r}: its lesson must be one of {choices}, not {self.lesson!r}")
        self.start, self.ahead = node.position, facing_of(node)
        self._length, self._width = number_of(node, "length", 10), number_of(node, "width", 5)
        self.floor = self.start[1] - number_of(node, "drop", _HEADROOM)
        self._frame = (*self.start.tolist(), *self.ahead[::2].tolist())

    def holds(self, x: float, y: float, z: float) -> bool:
        """Whether a point is inside."""
        start_x, start_y, start_z, ahead_x, ahead_z = self._frame
        along, across = (
            (x - start_x) * ahead_x + (z - start_z) * ahead_z,
            (x - start_x) * ahead_z - (z - start_z) * ahead_x,
        )
        return bool(-0.5 <= along <= self._length and abs(across) <= self._width / 2 and abs(y - start_y) < _HEADROOM)


class Course(Part):
    """Follows the player through the zones. A run counts if it has visited them all.

    Attributes:
        learnt: The lessons whose move has been made in their own zone.
        began_at: When the present run began, or None.
        best: The quickest run in seconds, or None.
    """

    learnt, falls = kept(frozenset[str]()), kept(0)
    began_at, best = kept[float | None](None), kept[float | None](None)
    _index, _visited = kept[int | None](None), kept(frozenset[int]())  # Indices of zones.

    def __init__(self, game: Game) -> None:
        super().__init__(game.world, "course")
        self._game = game
        self.zones = [Zone(node) for _, node in with_role(game.mesh.level, "zone")]
        self._slide = next(move for move in game.player.moves if isinstance(move, Slide))
        self._hops = next(move for move in game.player.moves if isinstance(move, Hops))
        self._platforms = next(move for move in game.player.moves if isinstance(move, Platforms))

    @property
    def zone(self) -> Zone | None:
        """The one that the player is in, if any."""
        return None if self._index is None else self.zones[self._index]

    def update(self, dt: float) -> None:
        """One step."""
        player = self._game.player
        feet = player.feet.tolist()
        last, self._index = self.zone, next((i for i, zone in enumerate(self.zones) if zone.holds(*feet)), None)
        if (zone := self.zone) is None:
            return
        if zone is not last:
            self._enter(zone)
        if feet[1] < zone.floor:
            self.falls += 1
            self._game.cue("fall", player.feet)
            player.teleport(zone.start, angles_of(zone.ahead)[0])
        elif zone.lesson not in self.learnt and self._shown(zone.lesson):
            self.learnt |= {zone.lesson}
            self._game.cue("purchase")

    def _enter(self, zone: Zone) -> None:
        game = self._game
        if zone is self.zones[0]:
            self.began_at, self._visited = game.time, frozenset()
        self._visited |= {self.zones.index(zone)}
        if zone.lesson == _FINISH and self.began_at is not None and len(self._visited) == len(self.zones):
            seconds, self.began_at = game.time - self.began_at, None
            verdict = "Your best yet" if seconds < (self.best or math.inf) else f"Your best is {self.best:.2f} s"
            self.best = min(seconds, self.best or math.inf)
            game.cue("win")
            game.cue("banner", text=f"COURSE  {seconds:.2f} s\n{verdict}")

    def _shown(self, lesson: str) -> bool:
        """Whether the player is making a lesson's move in this step."""
        player, happened = self._game.player, {cue.kind for cue in self._game.cues}
        return {
            "slide": self._slide.active,
            "slide_jump": self._slide.active and PlayerEvent.JUMP in happened,
            "hops": self._hops.slides > 0 and PlayerEvent.JUMP in happened,
            "mantle": PlayerEvent.MANTLE in happened,
            "platforms": self._platforms.riding,
            "downhill": self._slide.active and player.speed > self._slide.settings.speed,
        }.get(lesson, False)
