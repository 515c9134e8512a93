"""TrenchBroom's layers and groups."""

from navai._errors import LevelError
from navai.level._quake._syntax import Entity


def editor_holders(entities: list[Entity]) -> dict[Entity, Entity]:
    """The TrenchBroom group or layer that each entity is in, if any."""
    by_id = {(each.keys.get("_tb_type"), each.keys["_tb_id"]): each for each in entities if "_tb_id" in each.keys}
    return {
        entity: by_id[kind, entity.keys[kind]]
        for entity in entities
        for kind in ("_tb_layer", "_tb_group")
        if (kind, entity.keys.get(kind)) in by_id
    }


def layers_of(ordered: list[Entity], holders: dict[Entity, Entity]) -> dict[Entity, Entity | None]:
    """The layer that each entity is in, or None for the default one. Parents must come first."""
    layers: dict[Entity, Entity | None] = {}
    for entity in ordered:
        around = layers[holders[entity]] if entity in holders else None
        layers[entity] = entity if entity.keys.get("_tb_type") == "_tb_layer" else around
    return layers


def parents_first(entities: list[Entity], holders: dict[Entity, Entity]) -> list[Entity]:
    """The entities, each after its group or layer."""
    ordered: dict[Entity, None] = {}
    for entity in entities:
        chain: dict[Entity, None] = {}
        member: Entity | None = entity
        while member is not None and member not in ordered:
            if member in chain:
                raise LevelError(f"line {member.line}: the group is inside itself")
            chain[member] = None
            member = holders.get(member)
        ordered |= dict.fromkeys(reversed(chain))
    return list(ordered)
