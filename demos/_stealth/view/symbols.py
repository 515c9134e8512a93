"""The heist's own colours, and its icons in the "regular" font."""

from navai.demos.kit.view.hud import Colour

BLUE: Colour = (0.45, 0.78, 1.0)
ORANGE: Colour = (1.0, 0.52, 0.14)
POLICE_BLUE: Colour = (0.2, 0.4, 1.0)

PAINTING, BAG, VAN, CAMERA, COIN = "\uf03e", "\uf81d", "\uf0d1", "\uf03d", "\uf51e"
MASK, KEYCARD, LOCK, DRILL, WRENCH = "\uf6fa", "\uf2c2", "\uf023", "\uf013", "\uf0ad"
PHONE, PAGER, RUNNER, WAITING, NO_ENTRY = "\uf095", "\uf815", "\uf70c", "\uf254", "\uf05e"
DOOR, DONE, CROSS, STAR, MOON, SUN = "\uf52b", "\uf00c", "\uf00d", "\uf005", "\uf186", "\uf185"
