"""What the game adds to the kit's picture and HUD. It reads the rules, and never changes them."""

from navai.demos.kit.view import Screen
from navai.inspector.render import Camera

from .rules import Burglary

GOLD, GREEN = (1.0, 0.8, 0.3), (0.4, 0.9, 0.5)


class BurglaryScreen(Screen[Burglary]):
    """Marks the goals, and hides the paintings that have gone."""

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        super().submit(camera, blend, first_person=first_person)
        for painting in self.game.paintings:
            if painting.node is not None and painting.number in self.game.taken:
                self.studio.set_node(painting.node, visible=False)

    def draw_hud(self) -> None:
        super().draw_hud()
        game, hud = self.game, self.hud
        self.readouts.awareness()
        hud.text((32, 40), f"Paintings  {len(game.taken)} of {len(game.paintings)}", 24, GOLD)
        for painting in game.left:
            hud.marker(painting.position, "TAKE", GOLD)
        if not game.left:
            hud.marker(game.placer.start, "EXIT", GREEN)
