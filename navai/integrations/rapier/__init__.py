"""A Rapier physics world that follows a navai world. It needs the extra `navai[rapier]`."""

from navai.integrations.rapier._body import Body
from navai.integrations.rapier._character import Character
from navai.integrations.rapier._engine import Contact
from navai.integrations.rapier._physics import Physics

__all__ = ["Body", "Character", "Contact", "Physics"]
