"""The guns that are for sale."""

from navai.demos._zombies.game import Survival
from navai.demos._zombies.shops import GunRack
from navai.demos.kit.vectors import UP, Vector, angles_of, length
from navai.demos.kit.view import Studio
from navai.demos.kit.view.gun_models import gun_model
from navai.demos.kit.view.hud import CENTRE, GOLD, GREY, faded
from navai.inspector.render import transforms

_LABELS_WITHIN = 9.0  # Metres.
_LABEL_SIZE = (130, 18)
_SPIN = 50.0  # Degrees a second.


class Racks:
    """One on a wall hangs on the level's own board. One that stands free spins over a glow, and has a label."""

    def __init__(self, game: Survival, studio: Studio) -> None:
        self._game, self._renderer, self._hud = game, studio.renderer, studio.hud
        self._free = [rack for rack in game.racks if rack.facing is None]
        self._hung: dict[str, list[Vector]] = {}
        for rack in game.racks:
            if rack.facing is not None:
                self._hung.setdefault(rack.kind.name, []).append(self._matrix(rack))

    def submit(self) -> None:
        """Add them to this frame."""
        for name, matrices in self._hung.items():
            self._renderer.add_props(gun_model(name).whole, matrices)
        for rack in self._free:
            self._renderer.add_props(gun_model(rack.kind.name).whole, self._matrix(rack), emission=0.15)
            self._renderer.add_particles(rack.position - 1.1 * UP, 0.5, GOLD, glow=0.25, stretch=[1.1 * UP])
        if isinstance(aimed_at := self._game.interaction.target, GunRack):
            self._renderer.add_lights(
                aimed_at.position + 0.5 * (self._game.player.eye - aimed_at.position),
                colour=GOLD,
                intensity=2.5,
                range=2.5,
            )

    def label(self) -> None:
        """Show the prices of those that are near and in view. Of two that would overlap, the nearer is shown."""
        game, eye = self._game, self._game.player.eye
        taken: list[Vector] = []
        for rack in sorted(self._free, key=lambda rack: length(rack.position - eye)):
            offset = rack.position + 0.42 * UP - eye
            if (distance := length(offset)) > _LABELS_WITHIN or rack is game.interaction.target or not rack.prompt():
                continue
            (place,), (shown,) = self._hud.project(eye + offset)
            crowded = any((abs(place - other) < _LABEL_SIZE).all() for other in taken)
            if shown and not crowded and not game.world.raycast(eye, offset, max_distance=distance, agents=False):
                taken.append(place)
                colour = faded(GOLD if rack.price <= game.wallet.points else GREY, (_LABELS_WITHIN - distance) / 2)
                name = "AMMUNITION" if rack.owned else rack.kind.name.upper()
                self._hud.text((place[0], place[1]), f"{name}  {rack.price:,}", 15, colour, CENTRE)

    def _matrix(self, rack: GunRack) -> Vector:
        yaw, centre = _SPIN * self._game.time, rack.position
        if rack.facing is not None:
            yaw, centre = angles_of(rack.facing)[0] + 90, centre + 0.09 * rack.facing
        matrix: Vector = transforms(centre, yaw=yaw, scale=2.0 if rack.kind.name == "pistol" else 1.25)[0]
        matrix[:3, 3] -= matrix[:3, :3] @ gun_model(rack.kind.name).whole.bounds.mean(axis=0)
        return matrix
