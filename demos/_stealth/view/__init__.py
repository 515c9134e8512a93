"""How the heist looks and sounds."""

from navai.demos._stealth.view.screen import HeistScreen

__all__ = ["HeistScreen"]
