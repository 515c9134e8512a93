"""Worlds that share a navmesh, so that a restore in one leaves the others what they depend on."""

import gc
from weakref import WeakValueDictionary

from navai.navmesh._contents import Contents
from navai.world.step import Simulation

SIMULATIONS: WeakValueDictionary[int, Simulation] = WeakValueDictionary()  # By id.


def keep_others_areas(simulation: Simulation, contents: Contents) -> None:
    """Add the areas that other worlds' filters name, with no ground. Without them, those worlds could not step."""
    present = simulation.mesh._live.contents.area_costs
    if not (going := present.keys() - contents.area_costs.keys()) or not going & _named_by_others(simulation):
        return
    gc.collect()  # The result must not depend on whether a world that has been dropped is still in memory.
    for name in sorted(going & _named_by_others(simulation)):
        contents.add_area(name)
        contents.area_costs[name] = present[name]


def _named_by_others(simulation: Simulation) -> set[str]:
    worlds = (reference() for reference in SIMULATIONS.valuerefs())  # A list, which other threads cannot change.
    others = [each for each in worlds if each and each is not simulation and each.mesh._live is simulation.mesh._live]
    filters = [areas for other in others for areas in other.movement.filters if areas]
    return {name for areas in filters for name in (*dict(areas.costs), *areas.forbid)}
