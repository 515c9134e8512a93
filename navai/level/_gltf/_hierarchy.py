"""The node tree: parents, world transforms, scenes and GPU instances."""

import numpy as np

from navai._arguments import Floats, suggest
from navai._errors import ArgumentError, LevelError
from navai.level._gltf._accessors import Accessors
from navai.level._gltf._container import INSTANCING
from navai.level._gltf._fields import Fields
from navai.level._limits import MAX_DEPTH, MAX_NODES, check_limit

_IDENTITY = tuple(np.eye(4).ravel().tolist())
_UNMOVED = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}


class Hierarchy:
    """Every node of a document, in the document's order.

    Attributes:
        nodes: Their descriptions.
        parents: Each one's parent, or -1.
        matrices: Each one's transform to the world, shape (nodes, 4, 4).
    """

    def __init__(self, document: Fields) -> None:
        self._document = document
        self.nodes = document.children("nodes")
        check_limit("nodes", len(self.nodes), MAX_NODES, "nodes")
        self._children = [node.indices("children", len(self.nodes), "nodes") for node in self.nodes]
        self.parents = [-1] * len(self.nodes)
        for parent, children in enumerate(self._children):
            for child in children:
                if self.parents[child] >= 0:
                    raise LevelError(
                        f"nodes[{child}] is a child of both nodes[{self.parents[child]}] and nodes[{parent}]; "
                        "nodes must form a tree, without cycles or shared children"
                    )
                self.parents[child] = parent
        self._roots = [node for node, parent in enumerate(self.parents) if parent < 0]
        self._generations, self._given = self._list_generations(), self._given_matrices()
        self._rest = {
            key: np.array([node.numbers(key, unmoved) for node in self.nodes]).reshape(-1, len(unmoved))
            for key, unmoved in _UNMOVED.items()
        }
        self.matrices: Floats = self.moved({}, 1)[0]

    def moved(self, moves: dict[tuple[int, str], Floats], count: int) -> Floats:
        """The world transforms at `count` times, shape (count, nodes, 4, 4).

        `moves` has a row for each time, for a node's "translation", "rotation" or "scale". The rest stay as they are.
        """
        columns = {key: np.tile(rest, (count, 1, 1)) for key, rest in self._rest.items()}
        for (node, key), rows in moves.items():
            columns[key][:, node] = rows
        matrices = compose(*(column.reshape(-1, column.shape[2]) for column in columns.values()))
        matrices = matrices.reshape(count, len(self.nodes), 4, 4)
        for node in self._given.keys() - {node for node, _ in moves}:
            matrices[:, node, :3] = self._given[node]
        # One product for each generation, not for each node.
        for generation, parents in self._generations:
            matrices[:, generation] = matrices[:, parents] @ matrices[:, generation]
        return matrices

    def scene_nodes(self, choice: int | str | None) -> list[int]:
        """The nodes of a scene, depth first. A document without scenes gives all of its nodes."""
        order = []
        pending = self._scene_roots(choice)[::-1]
        while pending:
            order.append(pending.pop())
            pending += reversed(self._children[order[-1]])
        return order

    def _scene_roots(self, choice: int | str | None) -> list[int]:
        scenes = self._document.children("scenes")
        names = [scene.text("name") for scene in scenes]
        if choice is None:
            if not scenes:
                return self._roots
            choice = self._document.index("scene", len(scenes), "scenes") if "scene" in self._document else 0
        elif isinstance(choice, str):
            if choice not in names:
                raise ArgumentError(
                    f"no scene is named {choice!r}; {suggest(choice, [name for name in names if name])}"
                )
            choice = names.index(choice)
        elif choice >= len(scenes):
            raise ArgumentError(f"scene cannot be {choice}; the level has {len(scenes)} scenes, numbered from 0")
        roots = list(dict.fromkeys(scenes[choice].indices("nodes", len(self.nodes), "nodes")))
        for root in roots:
            if self.parents[root] >= 0:
                raise LevelError(
                    f"scenes[{choice}] lists nodes[{root}] as a root, but it is a child of nodes[{self.parents[root]}]"
                )
        return roots

    def _list_generations(self) -> list[tuple[list[int], list[int]]]:
        """The roots' children, then theirs, and so on; each with their parents."""
        generations = []
        reached = np.array(self.parents, np.intp) < 0
        generation = self._roots
        while generation := [child for node in generation for child in self._children[node]]:
            generations.append((generation, [self.parents[node] for node in generation]))
            check_limit(f"nodes[{generation[0]}]", len(generations) + 1, MAX_DEPTH, "levels of nesting")
            reached[generation] = True
        if not reached.all():
            raise LevelError(f"nodes[{reached.argmin()}] has no root: its ancestors form a cycle")
        return generations

    def _given_matrices(self) -> dict[int, Floats]:
        """The top three rows for each node that has a matrix in place of a translation, rotation and scale."""
        # Some exporters write an identity matrix beside the real translation, rotation and scale.
        given = ((index, node.numbers("matrix", _IDENTITY)) for index, node in enumerate(self.nodes))
        return {index: np.reshape(matrix, (4, 4)).T[:3] for index, matrix in given if matrix != _IDENTITY}


def compose(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    """Matrices, shape (k, 4, 4), from (k, 3) translations, (k, 4) quaternions as x, y, z, w, and (k, 3) scales."""
    # Files round their quaternions, and one that is not of unit length would also scale. All zeros means no turn.
    lengths = np.linalg.norm(rotations, axis=1, keepdims=True)
    x, y, z, w = (rotations / np.where(lengths > 0, lengths, 1.0)).T
    turns = np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )
    matrices = np.zeros((len(translations), 4, 4))
    matrices[:, :3, :3] = turns.transpose(2, 0, 1) * scales[:, None]
    matrices[:, :3, 3] = translations
    matrices[:, 3, 3] = 1.0
    return matrices


def count_instances(node: Fields, accessors: Accessors) -> int:
    """How many copies of its mesh a node declares. Nothing is decoded."""
    attributes = _instance_attributes(node)
    if attributes is None:
        return 1
    counts = {accessors.count(attributes, name) for name in attributes.values}
    if len(counts) > 1:
        raise LevelError(f"the accessors of {attributes.place} differ in count: {sorted(counts)}")
    return counts.pop()


def instance_matrices(node: Fields, accessors: Accessors) -> Floats | None:
    """Each GPU instance's transform within its node, shape (k, 4, 4); None if the node has no instances."""
    attributes = _instance_attributes(node)
    if attributes is None:
        return None
    count = count_instances(node, accessors)
    return compose(
        *(
            accessors.floats(attributes, key.upper(), f"VEC{len(unmoved)}")
            if key.upper() in attributes
            else np.broadcast_to(unmoved, (count, len(unmoved)))
            for key, unmoved in _UNMOVED.items()
        )
    )


def _instance_attributes(node: Fields) -> Fields | None:
    extension = node.extension(INSTANCING)
    if extension is None:
        return None
    attributes = extension.child("attributes")
    return attributes if attributes.values else None
