"""Telling from their names which clips a character plays, and which of its weapons it holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from navai import Model


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# For each part that a clip can play, the words that name it, best first.
ROLES = {
    "idle": "idle idling stand standing breathe breathing wait waiting survey",
    "walk": "walk walking walkcycle shamble march move moving locomotion",
    "run": "run running runcycle jog jogging sprint sprinting gallop",
    "attack": "attack attacking melee slash strike swing chop stab punch punching bite shoot shooting fire firing kick",
    "death": "death die dies dying killed defeat defeated dead",
}
# Words that make a clip a special case of its kind, which would look wrong as the usual one.
_SPECIAL = _words(
    "air block carry climb crawl crouch crouched crouching dodge fall hit hurt jump ladder lie lying pose prone sit "
    "sitting sneak start stop swim to turn up wheelchair"
)
_SIDEWAYS = _words("back backward backwards left reverse right side strafe")
_RANGED = _words("bow crossbow gun pistol revolver rifle shotgun smg sniper blaster launcher")
_MELEE = _words("axe bat blade club dagger hammer knife mace shovel spear staff sword wand")
_OTHER_GEAR = _words("bomb grenade mug shield spellbook throwable torch")
_SHOOTING = _words("fire firing ranged shoot shooting") | _RANGED
_HOLDERS = _words("hand handslot slot socket grip weapon weapons finger index")


def words_of(name: str) -> list[str]:
    """The words of a name such as "Armature|1H_WalkForward.001", in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def choose_clips(names: Collection[str]) -> dict[str, str | None]:
    """The likeliest clip for each role, or None."""
    # What every name shares, such as a rig's name or "Sneak" in a set of sneaking clips, tells nothing.
    words = {name: set(words_of(name)) for name in names}
    shared = set.intersection(*words.values()) if len(words) > 1 else set()
    chosen = {role: _best_clip(role, words, shared) for role in ROLES}
    if len(names) == 1 and not any(chosen.values()):
        chosen["walk"] = next(iter(names))  # Exporters give a lone clip names such as "Take 001".
    return chosen


def _best_clip(role: str, words: dict[str, set[str]], shared: set[str]) -> str | None:
    keywords = ROLES[role].split()
    others = {word for other in ROLES.keys() - {role} for word in ROLES[other].split()}
    doubtful = _SPECIAL | _SIDEWAYS if role in ("walk", "run") else _SPECIAL
    ranks = {
        name: (len(own & doubtful - shared), len(own & others - shared), keywords.index(keyword), len(own))
        for name, own in words.items()
        if (keyword := next((word for word in keywords if word in own), None))
    }
    best = min(ranks, key=ranks.__getitem__, default=None)
    # A special death or attack is better than none, but nobody should go about backwards or sitting down.
    return None if best is None or (ranks[best][0] and role not in ("attack", "death")) else best


def spare_weapons(model: Model, attack: str | None) -> set[int]:
    """The nodes to hide where one hand holds a whole armoury. The first weapon that suits the attack stays."""
    drawn = sorted({int(primitive.triangle_nodes[0]) for primitive in model.primitives})
    armouries: dict[int, dict[int, frozenset[str]]] = defaultdict(dict)
    for index in drawn:
        node = model.nodes[index]
        kinds = (_RANGED | _MELEE | _OTHER_GEAR).intersection(words_of(node.name))
        if kinds and node.parent >= 0 and _HOLDERS.intersection(words_of(model.nodes[node.parent].name)):
            armouries[node.parent][index] = kinds
    suitable = _RANGED if _SHOOTING.intersection(words_of(attack or "")) else _MELEE
    spares: set[int] = set()
    for armoury in armouries.values():
        if len(set(armoury.values())) > 1:  # Parts that all have one kind may well be one weapon.
            spares |= armoury.keys() - {min(armoury, key=lambda index: not armoury[index] & suitable)}
    return _with_descendants(model, spares)


def held_nodes(model: Model) -> set[int]:
    """The nodes that are in a hand, and so are no part of the character's size."""
    hands = [index for index, node in enumerate(model.nodes) if _HOLDERS.intersection(words_of(node.name))]
    return _with_descendants(model, hands)


def _with_descendants(model: Model, nodes: Iterable[int]) -> set[int]:
    family = set(nodes)
    for index, node in enumerate(model.nodes):
        if node.parent in family:
            family.add(index)
    return family
