"""The fixed parts of the heist's HUD."""

import math

from navai.demos._stealth.game import RATINGS, Heist
from navai.demos._stealth.view.minimap import SIDE
from navai.demos._stealth.view.signs import BAG, BLUE, CAMERA, ORANGE, PAINTING
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREEN, GREY, MARGIN, RED, WHITE, Colour, Hud, faded

_DONE, _STAR, _COIN, _MOON, _SUN = "\uf00c", "\uf005", "\uf51e", "\uf186", "\uf185"
_SEGMENTS, _MOST_LISTED = 12, 6


def draw_objectives(hud: Hud, game: Heist) -> None:
    """In the top left corner."""
    looks = {"wall": (PAINTING, GOLD, WHITE), "van": (_DONE, GREEN, GREY)}
    listed = sorted(game.loot, key=lambda loot: len(game.loot) > _MOST_LISTED and loot.place == "van")[:_MOST_LISTED]
    rows = [(loot.artwork.title, *looks.get(loot.place, (BAG, GOLD, GOLD))) for loot in listed]
    if game.security.cameras:
        rows.append(
            ("Turn the cameras off (optional)", *((CAMERA, BLUE, WHITE) if game.console.prompt() else looks["van"]))
        )
    hud.fade((0, MARGIN - 6), (340, 42 + 23 * len(rows)), faded(BLACK, 0.6), faded(BLACK, 0), across=True)
    where = "VAN" if game.layout.has_van else "GREEN RING"
    task = (
        f"GET THE BAG TO THE {where}" if any(loot.place == "carried" for loot in game.loot) else "STEAL THE PAINTINGS"
    )
    width = hud.text((MARGIN, MARGIN + 12), task, 18)
    hud.text((MARGIN + width + 12, MARGIN + 12), f"{len(game.secured)}/{len(game.loot)}", 18, GOLD)
    for row, (words, icon, icon_colour, colour) in enumerate(rows):
        hud.text((MARGIN + 9, MARGIN + 40 + 23 * row), icon, 14, icon_colour, CENTRE, "regular")
        hud.text((MARGIN + 27, MARGIN + 40 + 23 * row), words, 16, colour, font="regular")


def draw_light(hud: Hud, light: float) -> None:
    """At the bottom, in the middle: how well lit the thief is, from 0 to 1."""
    x, y = hud.middle[0], hud.height - MARGIN - 8
    colour = tuple(dark + (lit - dark) * min(1.6 * light, 1) for dark, lit in zip(BLUE, GOLD, strict=True))
    hud.panel((x - 118, y - 15), (236, 30), rounding=15)
    hud.text((x - 99, y), _MOON, 15, faded(BLUE, 1.2 - light), CENTRE, "regular")
    hud.text((x + 99, y), _SUN, 15, faded(GOLD, 0.25 + light), CENTRE, "regular")
    for segment in range(_SEGMENTS):
        on = segment <= light * (_SEGMENTS - 0.5)
        hud.panel((x - 83 + 14 * segment, y - 5), (12, 10), colour if on else faded(WHITE, 0.13), 2)
    words = "IN SHADOW" if light < 0.25 else "DIMLY LIT" if light < 0.6 else "BRIGHTLY LIT"
    hud.text((x, y - 27), words, 13, colour, CENTRE)


def draw_hands(hud: Hud, game: Heist, *, can_take_down: bool) -> None:
    """What the throw and takedown buttons would do."""
    x, y = MARGIN, hud.height - MARGIN - 48
    x += hud.key((x, y), "G", 13) + 10
    if game.hands.load is None:
        x += hud.text((x, y), _COIN, 17, GOLD if game.purse.coins else GREY, font="regular") + 8
        hud.text((x, y), str(game.purse.coins), 19, WHITE if game.purse.coins else GREY)
    else:
        hud.text((x, y), game.hands.load.parting, 18, GOLD)
    if can_take_down:
        x, y = hud.middle[0] - 62, hud.middle[1] + 62
        hud.panel((x - 12, y - 20), (148, 40), rounding=8)
        hud.text((x + hud.key((x, y), "F") + 12, y), "Takedown", 20)


def status_of(game: Heist) -> tuple[Colour, str]:
    """How much the guards know."""
    security, colour, words = game.security, GREY, "UNSEEN"
    if security.alarm_at is not None:
        wait = game.police.next_squad
        colour, words = RED, f"ALARM: POLICE IN {math.ceil(wait)}" if math.isfinite(wait) else "ALARM"
    elif security.calls:
        colour, words = RED, f"CALLING IT IN: {min(due for due, _ in security.calls.values()) - game.time:.1f}"
    elif (security.guards.alive & (security.guards.state == "investigating")).any():
        colour, words = ORANGE, "GUARDS ARE SEARCHING"
    elif (security.watchers.alive & security.watchers.sees_target).any():
        colour, words = GOLD, "BEING WATCHED"
    return colour, words


def draw_status(hud: Hud, game: Heist, colour: Colour, words: str) -> None:
    """Under the minimap."""
    x, y = hud.width - MARGIN - SIDE, MARGIN + SIDE + 8
    hud.panel(
        (x - 3, y), (SIDE + 6, 26), faded(RED, 0.65 + 0.2 * math.sin(7 * game.time)) if colour is RED else (*BLACK, 0.7)
    )
    hud.text((x + SIDE / 2, y + 13), words, 14, WHITE if colour is RED else colour, CENTRE)


def draw_rating(hud: Hud, game: Heist, shown: float) -> None:
    """Above the end screen's band. The stars light one by one."""
    x, y = hud.middle[0], hud.middle[1] - 222
    for star in range(len(RATINGS)):
        earned = star < game.stars and shown >= (star + 1) / len(RATINGS)
        hud.text((x + 52 * (star - 2), y), _STAR, 42, GOLD if earned else faded(WHITE, 0.2 * shown), CENTRE, "regular")
    hud.text((x, y + 50), RATINGS[game.stars - 1].upper(), 30, faded(WHITE, shown), CENTRE)
