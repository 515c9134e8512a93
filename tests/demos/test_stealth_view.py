"""What the stealth game tells its player."""

import numpy as np
import pytest

from navai.demos._stealth.demo import DEMO
from navai.demos._stealth.view.briefing import Briefing
from navai.demos._stealth.view.cordons import cordons_of
from navai.demos.kit import Match
from navai.demos.kit.player import Button, Controls
from navai.demos.kit.view.running import staged
from navai.inspector.render import Window

pytestmark = pytest.mark.slow

LOBBY = (0, 0, 11)


@pytest.fixture(scope="module")
def gallery():
    return Match(DEMO)


def test_the_briefing_leads_through_the_job(gallery):
    gallery.restart(0)
    game = gallery.game
    briefing, (lock,) = Briefing(game), game.locks

    def told():
        briefing.update()
        return briefing.task, {goal.label for goal in briefing.goals if goal.reach > 50}

    assert told() == ("WALK IN AS A VISITOR", {"Entrance", "Vault", "Keycard", "The Merchant in Gold"})
    game.player.teleport(LOBBY)
    assert told() == ("CASE THE PLACE", {"Vault", "Keycard", "The Merchant in Gold"})
    game.mask.put_on()
    lock.use()
    assert told()[0] == "GUARD THE DRILL"
    game.crowd.visitors[0].force_state("phoning")
    assert told()[0] == "STOP THE WITNESS"
    assert briefing.status[1].startswith("PHONING THE POLICE")
    game.crowd.visitors[0].force_state("tied")
    game.keycards[0].use()
    assert told()[0] == "SWIPE THE KEYCARD"
    lock.use()
    assert told() == ("STEAL THE PAINTINGS", {"The Merchant in Gold", "Lilies at Noon", "The Last Sail Home"})
    game.wanted[0].use()
    assert told() == ("GET THE BAG TO THE VAN", {"Van"})


def test_each_red_line_has_private_ground_on_one_side_only(gallery):
    layout = gallery.game.layout
    signs = cordons_of(layout).signs
    assert {sign.label for sign in signs} == {room.name for room in layout.private}
    for sign in signs:
        around = sign.position + np.array([(1, -1, 0), (-1, -1, 0), (0, -1, 1), (0, -1, -1)])
        assert set(layout.is_private(around).tolist()) == {False, True}


def test_every_phase_is_drawn_and_drawing_changes_nothing(gallery):
    def play(draw):
        game = gallery.game

        def wait(steps, held=Button.NONE):
            for _ in range(steps):
                gallery.step(Controls(held=held))
                draw(False)
            draw(True)

        game.player.teleport(LOBBY)
        wait(20, Button.FIRE)
        game.mask.put_on()
        game.locks[0].use()
        game.keycards[0].holder.health = 0
        for visitor, state in zip(game.crowd.visitors, ("phoning", "cowering", "tied"), strict=False):
            visitor.force_state(state)
        wait(8)
        game.crowd.visitors[0].despawn()
        game.on_edit()
        wait(0)
        game.security.raise_alarm("A test")
        game.police._due = game.time
        wait(40)
        assert game.police.squads
        return game.world.state_hash()

    gallery.restart(0)
    unwatched = play(lambda _: None)
    gallery.restart(0)
    with Window("heist", (240, 136), headless=True) as window, staged(gallery, window) as show:
        assert play(lambda due: show.still() if due else show.screen.stepped()) == unwatched
