"""Asking a navmesh why, by pointing at it."""

from dataclasses import dataclass

import numpy as np

import navai
from navai._arguments import Floats
from navai.debug._colours import WHITE
from navai.inspector._panels._baking import mesh_on_show
from navai.inspector._panels._jobs import Job
from navai.inspector._session import Pointer, Session, Tool
from navai.inspector._widgets import BAD, GOOD, WARN, words

Answer = navai.PointExplanation | navai.PathExplanation

_GRASP = 0.4  # Of an agent's height: how near a press must be to pick an end up.


@dataclass
class Question:
    """One point, or the two ends of a path. It is asked again whenever they or the navmesh change."""

    points: tuple[Floats, ...] = ()
    held: int | None = None
    path: navai.Path | None = None
    answer: Answer | None = None
    job: Job[Answer] | None = None
    traced: object = None
    asked: object = None

    @property
    def fine(self) -> bool:
        """Whether the answer is that nothing is wrong."""
        return bool(self.answer and self.answer.reason in (navai.PointReason.ON_MESH, navai.PathReason.COMPLETE))

    def put(self, *points: Floats) -> None:
        """Ask about other points, or about none."""
        self.points, self.answer, self.path, self.traced = points, None, None, None
        self.asked = None


class PointTool(Tool):
    hint = "Click the level to ask why there is, or is not, navmesh there."

    def press(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None:
            session.state(Question).put(pointer.point)


class PathTool(Tool):
    hint = "Drag from a start to a goal. Then drag either end."

    def press(self, session: Session, pointer: Pointer) -> None:
        question, point = session.state(Question), pointer.point
        if point is None:
            return
        gaps = [float(np.linalg.norm(end - point)) for end in question.points]
        if len(gaps) == 2 and min(gaps) < _GRASP * mesh_on_show(session).settings.agent_height:
            question.held = int(gaps[1] <= gaps[0])
        elif len(gaps) == 2 and np.array_equal(question.points[0], question.points[1]):  # Two clicks serve too.
            question.put(question.points[0], point)
            question.held = 1
        else:
            question.put(point, point)
            question.held = 1

    def drag(self, session: Session, pointer: Pointer) -> None:
        question = session.state(Question)
        if question.held is not None and pointer.point is not None:
            question.put(*(pointer.point if end == question.held else at for end, at in enumerate(question.points)))

    def release(self, session: Session, pointer: Pointer) -> None:
        self.drag(session, pointer)
        session.state(Question).held = None


def follow(session: Session) -> None:
    """Keep the answer up to date, and mark it in the view. Explaining makes trial bakes, so a thread does that."""
    question, mesh = session.state(Question), mesh_on_show(session)
    if question.job and question.job.done:
        job, question.job = question.job, None
        if question.asked is not None:
            with session.attempt():
                question.answer = job.result()
    if not (points := question.points):
        return
    if not isinstance(session.tool, PathTool):
        question.held = None
    ground = (mesh, mesh.revision)
    if len(points) == 2 and question.traced != ground:
        question.path, question.traced = mesh.find_path(*points), ground
    if question.asked != ground and question.job is None and question.held is None:
        question.asked = ground
        question.job = Job[Answer](
            lambda _: mesh.explain_path(*points) if len(points) == 2 else mesh.explain_point(points[0])
        )
    _mark(session, question)


def _mark(session: Session, question: Question) -> None:
    sketch, answer, path = session.sketch, question.answer, question.path
    for point in question.points:
        sketch.dot(point, WHITE)
    if path is not None:
        if len(path.points) > 1:
            sketch.line(path.points, WHITE if path.complete else WARN, 4)
        sketch.label(question.points[0], "Start")
        sketch.label(question.points[1], f"Goal, {path.length:.1f} m" if path.complete else "Goal")
    if answer and answer.place:
        colour = GOOD if question.fine else BAD
        sketch.dot(answer.place, colour)
        sketch.ring(answer.place, mesh_on_show(session).settings.agent_radius, colour)
        sketch.label(answer.place, words(answer.reason), colour)
