"""Watch, tune, question and rewind agents. It needs the extra `navai[inspector]`."""

from navai.inspector._hosted import Panels

__all__ = ["Panels"]
