"""The fixed parts of the heist's HUD."""

import math

from navai.demos._stealth.fallen import MOST_PAGERS
from navai.demos._stealth.game import RATINGS, Heist
from navai.demos._stealth.view import symbols
from navai.demos._stealth.view.briefing import Briefing
from navai.demos._stealth.view.minimap import SIDE
from navai.demos._stealth.view.symbols import BLUE, ORANGE, POLICE_BLUE
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREEN, GREY, MARGIN, RED, WHITE, Colour, Hud, faded

_SEGMENTS = 12


def draw_objectives(hud: Hud, briefing: Briefing) -> None:
    """In the top left corner."""
    hud.fade((0, MARGIN - 6), (400, 44 + 23 * len(briefing.rows)), faded(BLACK, 0.7), faded(BLACK, 0), across=True)
    hud.text((MARGIN, MARGIN + 13), briefing.task, 20, GOLD)
    for number, row in enumerate(briefing.rows):
        hud.text((MARGIN + 9, MARGIN + 42 + 23 * number), row.icon, 14, row.icon_colour, CENTRE, "regular")
        hud.text((MARGIN + 27, MARGIN + 42 + 23 * number), row.words, 16, row.colour, font="regular")


def draw_light(hud: Hud, light: float) -> None:
    """At the bottom, in the middle: how well lit the thief is, from 0 to 1."""
    x, y, light = hud.middle[0], hud.height - MARGIN - 8, round(light, 2)
    colour = tuple(dark + (lit - dark) * min(1.6 * light, 1) for dark, lit in zip(BLUE, GOLD, strict=True))
    hud.panel((x - 118, y - 15), (236, 30), rounding=15)
    hud.text((x - 99, y), symbols.MOON, 15, faded(BLUE, 1.2 - light), CENTRE, "regular")
    hud.text((x + 99, y), symbols.SUN, 15, faded(GOLD, 0.25 + light), CENTRE, "regular")
    on = int(light * (_SEGMENTS - 0.5)) + 1
    hud.pips((x - 83, y - 5), (12, 10), 14, [colour] * on + [faded(WHITE, 0.13)] * (_SEGMENTS - on))
    words = "IN SHADOW" if light < 0.25 else "DIMLY LIT" if light < 0.6 else "BRIGHTLY LIT"
    hud.text((x, y - 27), words, 13, colour, CENTRE)


def draw_casing(hud: Hud, game: Heist) -> None:
    """What an unmasked thief is taken for, at the top; and in the bottom right corner, how to put the mask on."""
    if game.mask.trespass:
        hud.vignette((*ORANGE, 0.16), 110)
        _notice(hud, f"TRESPASSING: {game.mask.trespass.upper()}", "Guards and cameras will notice you here", ORANGE)
    else:
        _notice(hud, "CASING", "Nobody minds you outside the red lines", WHITE)
    x, y = hud.width - MARGIN - 226, hud.height - MARGIN - 14
    hud.panel((x - 12, y - 22), (238, 44), rounding=8)
    x += hud.key((x, y), "Hold click") + 12
    x += hud.text((x, y), symbols.MASK, 19, GOLD, font="regular") + 9
    hud.text((x, y), "Mask up", 20)
    if game.mask.progress:
        _ring(hud, game.mask.progress, GOLD)


def draw_assault(hud: Hud, game: Heist, officers: int) -> None:
    """At the top: the wait for the police, and then their strength."""
    x, wait = hud.middle[0], game.police.next_squad
    if math.isinf(wait):
        return
    if not game.police.squads:
        _notice(hud, f"POLICE IN {math.ceil(wait)}", "Find cover, and finish the job", GOLD)
        return
    more = f"next squad in {math.ceil(wait)}" if wait else "more are waiting"
    _notice(hud, "POLICE ASSAULT", f"{officers or 'No'} officer{'s' * (officers != 1)}; {more}", WHITE)
    beat = 0.5 + 0.5 * math.sin(7 * game.time)
    red, blue = faded(RED, round(0.25 + 0.7 * beat, 1)), faded(POLICE_BLUE, round(0.95 - 0.7 * beat, 1))
    hud.fade((x - 160, MARGIN - 6), (70, 54), red, faded(RED, 0), across=True)
    hud.fade((x + 90, MARGIN - 6), (70, 54), faded(POLICE_BLUE, 0), blue, across=True)


def draw_hands(hud: Hud, game: Heist, move: str) -> None:
    """What the throw and takedown buttons would do, the pagers that may still be answered, and the getaway."""
    x, y, load = MARGIN, hud.height - MARGIN - 48, game.hands.load
    x += hud.key((x, y), "G", 13) + 10
    if load is None:
        coins = game.purse.coins
        x += hud.text((x, y), symbols.COIN, 17, GOLD if coins else GREY, font="regular") + 8
        x += hud.text((x, y), str(coins), 19, WHITE if coins else GREY)
    else:
        x += hud.text((x, y), load.parting, 18, GOLD)
    if (game.pagers.answered or game.pagers.ringing) and game.security.alarm_at is None:
        spare = MOST_PAGERS - game.pagers.answered
        x += hud.text((x + 24, y), symbols.PAGER, 17, ORANGE if spare else RED, font="regular") + 32
        hud.text((x, y), f"{spare} left", 19, WHITE if spare else RED)
    if move:
        width = hud.measure(move, 20) + 38
        x, y = hud.middle[0] - width / 2, hud.middle[1] + 62
        hud.panel((x - 12, y - 20), (width + 24, 40), rounding=8)
        hud.text((x + hud.key((x, y), "F") + 12, y), move, 20)
    if game.leaving:
        _ring(hud, game.leaving, GREEN)
        hud.text((hud.middle[0], hud.middle[1] - 50), "LEAVING", 18, GREEN, CENTRE)


def draw_status(hud: Hud, game: Heist, colour: Colour, words: str) -> None:
    """Under the minimap."""
    x, y = hud.width - MARGIN - SIDE, MARGIN + SIDE + 8
    back = faded(RED, 0.65 + 0.2 * math.sin(7 * game.time)) if colour is RED else (*BLACK, 0.7)
    hud.panel((x - 3, y), (SIDE + 6, 26), back)
    hud.text((x + SIDE / 2, y + 13), words, 14, WHITE if colour is RED else colour, CENTRE)


def draw_rating(hud: Hud, game: Heist, shown: float) -> None:
    """Above the end screen's band. The stars light one by one."""
    x, y = hud.middle[0], hud.middle[1] - 222
    for star in range(len(RATINGS)):
        colour = GOLD if star < game.stars and shown >= (star + 1) / len(RATINGS) else faded(WHITE, 0.2 * shown)
        hud.text((x + 52 * (star - 2), y), symbols.STAR, 42, colour, CENTRE, "regular")
    hud.text((x, y + 50), RATINGS[game.stars - 1].upper(), 30, faded(WHITE, shown), CENTRE)


def _notice(hud: Hud, title: str, detail: str, colour: Colour) -> None:
    x, width = hud.middle[0], max(hud.measure(title, 20) + 32, 320)
    hud.panel((x - width / 2, MARGIN - 6), (width, 54), rounding=4)
    hud.text((x, MARGIN + 11), title, 20, colour, CENTRE)
    hud.text((x, MARGIN + 34), detail, 15, GREY, CENTRE, "regular")


def _ring(hud: Hud, share: float, colour: Colour) -> None:
    hud.arc(hud.middle, 26, faded(BLACK, 0.5), width=7)
    hud.arc(hud.middle, 26, colour, 0, 360 * share, width=5)
