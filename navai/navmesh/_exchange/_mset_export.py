"""A navmesh as a Detour MSET file."""

import numpy as np

from navai._arguments import format_point
from navai._errors import FileError
from navai._native import core
from navai.navmesh._exchange._export_context import ExportContext, listed
from navai.navmesh._exchange._mset_table import write_table

# The bits that RecastDemo's tools give these meanings. What is shut has none, since Detour's default filter
# passes any bit at all. The table lists its polygons instead.
WALK, DOOR, JUMP = 0x01, 0x04, 0x08

_ROUGH, _USELESS = 0.01, 0.1  # Steps between float32 values, as shares of the agent's radius.


def write_mset(context: ExportContext) -> tuple[bytes, bytes, list[str]]:
    """The file's bytes, its table's, and what it could not hold."""
    losses = _check_precision(context)
    polygon_flags = np.array(
        [(WALK | DOOR) * context.is_open(over) if over else WALK for over in context.polygon_doors]
    )
    link_flags = np.array([JUMP * enabled for enabled in context.enabled_links], np.uint16)
    try:
        made = core.detour_tile_set(context.network, polygon_flags.astype(np.uint16), link_flags)
    except ValueError as error:
        raise FileError(f"{error}. Bake with another tile_size, or in parts with load_level's `bounds`") from None
    except RuntimeError as error:
        raise FileError(str(error)) from None
    if links := [context.links[index] for index in made["lost_links"]]:
        losses.append(f'Detour does not attach {listed(links)}. Bake with another tile_size, or with mode="solo"')
    if len(joins := made["lost_joins"]):
        losses.append(
            f"Detour does not join the ground across a tile's border in {len(joins):,} place(s), such as "
            f'{format_point(joins[0])}, so its routes may go round. Bake with another tile_size, or with mode="solo"'
        )
    return made["content"], write_table(context, made["content"], made["ground"], made["links"]), losses


def _check_precision(context: ExportContext) -> list[str]:
    reach = float(np.abs(context.surface.describe_edges()[0]).max())
    step, radius = float(np.spacing(np.float32(reach))), context.settings.agent_radius
    problem = (
        f"it reaches {reach:,.0f} m from the origin, where Detour's float32 coordinates are {step:.2g} m apart. "
        "Move the level nearer to the origin"
    )
    if step > _USELESS * radius:
        raise FileError(f"{problem}, or export a .glb")
    return [problem] if step > _ROUGH * radius else []
