"""Watch, tune, question and rewind agents. It needs the extra `navai[inspector]`."""

# This comes first, because it says what to install if a library is missing.
import navai.inspector.render  # noqa: F401
from navai.inspector._figures import Figures
from navai.inspector._hosted import Panels
from navai.inspector._inspector import Inspector

__all__ = ["Figures", "Inspector", "Panels"]
