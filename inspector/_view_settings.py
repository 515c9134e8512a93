"""How the viewport shows the world."""

from typing import Literal

import numpy as np
import pydantic

import navai
from navai.debug import LAYERS
from navai.inspector._kinds import Sorting

CameraMode = Literal["game", "orbit", "fly", "top", "follow", "eye"]


class ViewSettings(navai.Settings):
    """What the View panel and the viewport's buttons set. A wrong value is refused."""

    camera: CameraMode = navai.setting("orbit", doc='"follow" and "eye" need a selection; "game" is the host\'s own.')
    agent_colours: Sorting = navai.setting("state", doc="What the agents' colours show.")
    navmesh_colours: Literal["area", "island", "tile"] = navai.setting("area", doc="What the navmesh's colours show.")
    navmesh_size: str = navai.setting("default", doc="The size of agent whose ground is shown, and questioned.")
    cut_height: float | None = navai.setting(None, unit="m", doc="The level is cut away above this, to show interiors.")
    layers: frozenset[str] = navai.setting(
        frozenset(name for name, layer in LAYERS.items() if layer.default), doc="The overlays that are drawn."
    )

    @pydantic.field_validator("layers")
    @classmethod
    def _known_layers(cls, names: frozenset[str]) -> frozenset[str]:
        if unknown := names - LAYERS.keys():
            raise navai.ArgumentError(f"there is no {min(unknown)!r}; choose from {', '.join(LAYERS)}")
        return names

    def ground(self, mesh: navai.NavMesh) -> navai.NavMesh:
        """A navmesh as the chosen size finds it, if it has that size."""
        return mesh.of_size(self.navmesh_size) if self.navmesh_size in mesh.sizes else mesh


def height_to_cut(world: navai.World, selection: navai.Agent | None) -> float:
    """Just over the head of the selection or, with none, of most agents."""
    mesh, agents = world.mesh, world.agents
    floors = (selection.position[None] if selection else agents.position if len(agents) else mesh.vertices)[:, 1]
    floor = np.percentile(floors, 80) if len(floors) > 1 else floors.sum()
    return float(floor) + 1.25 * mesh.settings.agent_height
