"""The calls that put things in the next frame."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.inspector.render._animator import Action
from navai.inspector.render._arguments import Singles, as_colours, as_ids, as_instance, as_rows, as_vectors, fill
from navai.inspector.render._batches import Batch
from navai.inspector.render._characters import Crowd, Figure, Look, character_rows
from navai.inspector.render._labels import Labels
from navai.inspector.render._lights import light_rows
from navai.inspector.render._particles import particle_rows
from navai.inspector.render._props import Placed, Prop

_WHITE = (1.0, 1.0, 1.0)


@dataclass
class Submitted:
    """What has been added since the last draw."""

    crowds: list[Crowd] = field(default_factory=list)
    props: list[Placed] = field(default_factory=list)
    lights: list[Singles] = field(default_factory=list)
    kept_batches: list[Batch] = field(default_factory=list)
    passing_batches: list[Batch] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    particles: list[Singles] = field(default_factory=list)


class Submissions:
    """The `add_` half of `Renderer`. Each call checks and copies its arrays, and touches no GPU."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._submitted = Submitted()

    def add_characters(
        self,
        positions: ArrayLike,
        facings: ArrayLike = (0, 0, 1),
        *,
        action: ArrayLike = Action.IDLE,
        phase: ArrayLike = 0.0,
        stride: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        look: ArrayLike = Look.PLAIN,
        colour: ArrayLike | None = None,
        height: ArrayLike = 1.8,
        crouch: ArrayLike = 0.0,
        flash: ArrayLike = 0.0,
        ids: ArrayLike | None = None,
        character: Figure | None = None,
    ) -> None:
        """Add animated people.

        Args:
            positions: Their feet, shape (n, 3).
            facings: Directions; only X and Z count.
            action: An `Action`. An `Animator` gives this and `phase`.
            phase: How far through the action, in cycles.
            stride: The phase of the legs, so that they can walk on through an attack; by default, `phase`.
            speed: Metres a second. Given, it blends idling, walking and running smoothly.
            look: A `Look`.
            colour: Of their clothes; by default, one that suits the look.
            height: Metres, standing.
            crouch: From 0 to 1.
            flash: From 0 to 1: how brightly they light up, as when hit.
            ids: Whole numbers that `pick` reports. They also keep each one's skin and hair the same.
            character: A `Character` to draw in place of the built-in one.
        """
        if character is not None and not hasattr(character, "_gather"):  # Checking a protocol takes 0.1 ms.
            as_instance("character", character, Figure)
        points = as_vectors("positions", positions)
        numbers = as_ids(ids, len(points))
        others = {"action": action, "phase": phase, "look": look, "height": height, "crouch": crouch, "flash": flash}
        rows = character_rows(points, facings, numbers, colour, speed, stride, **others)
        self._submitted.crowds.append(Crowd(rows, numbers, character or self._figure))

    def add_props(
        self,
        prop: Prop,
        matrices: ArrayLike,
        *,
        colour: ArrayLike = _WHITE,
        emission: ArrayLike = 0.0,
        ids: ArrayLike | None = None,
        in_view: bool = False,
    ) -> None:
        """Add copies of a model.

        Args:
            prop: The model.
            matrices: Where, shape (n, 4, 4); see `transforms`.
            colour: Multiplies its own. An alpha below 1 makes it translucent.
            emission: How brightly it glows in that colour; past 1, it blooms.
            ids: Whole numbers that `pick` reports.
            in_view: The matrices are in the camera's space, where -Z is ahead, and the prop is drawn in front of
                everything: for a gun in the hand, which must never sink into a wall.
        """
        as_instance("prop", prop, Prop)
        places = as_rows("matrices", matrices, 4, 4)
        rows = np.empty((len(places), 17), np.float32)
        rows[:, :12] = places.reshape(-1, 16)[:, :12]
        fill(rows[:, 12:16], "colour", as_colours(colour))
        fill(rows[:, 16], "emission", emission)
        self._submitted.props.append(Placed(prop, rows, as_ids(ids, len(rows)), bool(in_view)))

    def add_lights(
        self,
        positions: ArrayLike,
        *,
        colour: ArrayLike = _WHITE,
        intensity: ArrayLike = 10.0,
        range: ArrayLike = 10.0,
        direction: ArrayLike | None = None,
        cone: ArrayLike = 60.0,
        shadows: ArrayLike = False,
    ) -> None:
        """Add point lights or, given a `direction`, spot lights. The 64 that matter most are used; 32 on `LOW`.

        Args:
            positions: Shape (n, 3).
            colour: Of the light.
            intensity: Candelas, where the day's sun gives about 3 lux: 12 is as bright as that from 2 m.
            range: Metres at which it has faded to nothing.
            direction: Where a spot points.
            cone: A spot's full angle, in degrees.
            shadows: Whether a spot casts them. The four that matter most do.
        """
        self._submitted.lights.append(light_rows(positions, colour, intensity, range, direction, cone, shadows))

    def add_lines(self, segments: ArrayLike, colour: ArrayLike, *, width: ArrayLike = 2.0, xray: float = 0.0) -> None:
        """Add lines, as `Batch.lines` describes them."""
        self._submitted.passing_batches.append(Batch.lines(segments, colour, width=width, xray=xray))

    def add_points(self, points: ArrayLike, colour: ArrayLike, *, size: ArrayLike = 6.0, xray: float = 0.0) -> None:
        """Add dots, as `Batch.points` describes them."""
        self._submitted.passing_batches.append(Batch.points(points, colour, size=size, xray=xray))

    def add_triangles(self, corners: ArrayLike, colour: ArrayLike, *, xray: float = 0.0) -> None:
        """Add unlit triangles, as `Batch.triangles` describes them."""
        self._submitted.passing_batches.append(Batch.triangles(corners, colour, xray=xray))

    def add_batch(self, batch: Batch) -> None:
        """Add shapes that were made before. They stay on the GPU for as long as you keep the batch."""
        as_instance("batch", batch, Batch)
        self._submitted.kept_batches.append(batch)

    def add_labels(
        self, points: ArrayLike, texts: str | Sequence[str], colour: ArrayLike = _WHITE, *, size: ArrayLike = 1.0
    ) -> None:
        """Add text above points, at `size` times the usual. It shows through walls. The nearest 100 are drawn."""
        places = as_rows("points", points, 3)
        words = [texts] * len(places) if isinstance(texts, str) else texts
        if not hasattr(words, "__len__") or len(words) != len(places):
            raise navai.ArgumentError(f"texts must be one string, or {len(places):,}, not {reprlib.repr(texts)}")
        rows = np.empty((len(places), 8), np.float32)
        rows[:, :3] = places
        fill(rows[:, 3:7], "colour", as_colours(colour))
        fill(rows[:, 7], "size", size)
        self._submitted.labels.append(Labels(rows, list(map(str, words))))

    def add_particles(
        self,
        positions: ArrayLike,
        size: ArrayLike,
        colour: ArrayLike,
        *,
        glow: ArrayLike = 0.0,
        stretch: ArrayLike | None = None,
    ) -> None:
        """Add soft round sprites. `Particles` moves them for you.

        Args:
            positions: Shape (n, 3).
            size: Metres across.
            colour: Its alpha fades the sprite.
            glow: At 0 it is lit and hides what is behind it, as smoke does. Above 0 it adds that much light.
            stretch: Draws it out into a streak that ends this far from its position, as a tracer is.
        """
        points = as_rows("positions", positions, 3)
        self._submitted.particles.append(particle_rows(points, size, colour, glow, 0 if stretch is None else stretch))
