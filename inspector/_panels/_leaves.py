"""Where an agent is in its tree, and how it came there."""

import textwrap

from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._panels._graph import lay_out
from navai.inspector._session import Session
from navai.inspector._widgets import ACCENT, BAD, DIM, GOOD, explain, heading, note, swatch
from navai.tree import FAILURE, RUNNING, SUCCESS

_COLOURS = {RUNNING: ACCENT, SUCCESS: GOOD, FAILURE: BAD, None: DIM}
_RECENT, _LONGEST = 4, 96


def leaf_of(agent: navai.Agent) -> str:
    """The label of its leaf, if it has one."""
    if agent.behaviour is None:
        return ""
    kind: type = type(agent.behaviour)
    diagram = lay_out(kind).diagram
    return "" if (leaf := diagram.leaves(agent)[0]) < 0 else diagram.nodes[leaf].label


def short(label: str) -> str:
    """A leaf's label without its kind, where the rest says enough."""
    kind, _, name = label.partition(" ")
    return name if kind in ("action", "task", "do") else label


def history_of(session: Session, agent: navai.Agent) -> tuple[navai.TreeStep, ...]:
    """Oldest first."""
    return cached(session, "tree history", lambda: session.timeline.trace.history(agent), agent, life=0.2)


def draw_leaf(session: Session, agent: navai.Agent) -> None:
    """Its leaf, and for how long it has been there."""
    history = history_of(session, agent)
    if leaf := cached(session, "leaf", lambda: leaf_of(agent), agent, history[-1:], life=0.2):
        last = history[-1] if history and history[-1].leaf == leaf else None
        swatch(_COLOURS[last.status] if last else ACCENT, leaf)
        if last:
            imgui.same_line()
            imgui.text_colored(DIM, f"for {session.world.time - last.time:.1f} s")


def draw_history(session: Session, agent: navai.Agent) -> None:
    """Newest first, with all but the latest folded away."""
    if steps := history_of(session, agent)[::-1]:
        heading("Tree history")
        _steps(steps[:_RECENT])
        if steps[_RECENT:] and imgui.tree_node("Earlier"):
            imgui.tree_pop()
            _steps(steps[_RECENT:])


def _steps(steps: tuple[navai.TreeStep, ...]) -> None:
    margin = 3.6 * imgui.get_font_size()
    for step in steps:
        imgui.text_colored(DIM, f"{step.time:.1f} s")
        imgui.same_line(margin)
        swatch(_COLOURS[step.status], short(step.leaf))
        imgui.indent(margin)
        reason = textwrap.shorten(step.reason, _LONGEST, placeholder="...")
        note(reason, BAD if step.failed else DIM)
        explain("" if reason == step.reason else step.reason)
        imgui.unindent(margin)
