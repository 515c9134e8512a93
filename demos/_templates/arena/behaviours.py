"""How the raiders think."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai.behaviours import Shooter
from navai.tree import condition, do, reactive_fallback, sequence, subtree, wait


class Raider(Shooter):
    """The stock shooter, whose tree holds its range, hides and flanks; but it stops once to patch itself up."""

    class Settings(Shooter.Settings):
        patches_at: float = navai.setting(0.4, 0, 1, doc="The share of its health below which it patches itself up.")

    bandages = navai.column("int8", 1)

    def needs_patching(self, agents: navai.Agents) -> NDArray[np.bool_]:
        """A condition."""
        wounded = agents.health < self.settings.patches_at * self.settings.agent.health
        return np.asarray(wounded & (agents.bandages > 0) & ~agents.sees_target)

    def kneel(self, agents: navai.Agents) -> None:
        """A step of the tree."""
        agents.stop()
        agents.stance = navai.Stance.CROUCH

    def patch_up(self, agents: navai.Agents) -> None:
        """Another."""
        agents.bandages -= 1
        agents.health, agents.stance = self.settings.agent.health, navai.Stance.WALK

    tree = reactive_fallback(
        subtree("first aid", sequence(condition(needs_patching), do(kneel), wait(2), do(patch_up))),
        subtree("fight", Shooter.tree),
    )
