"""A gunfighter for arena games."""

from navai.behaviours._fighter import Fighter
from navai.tree import (
    action,
    condition,
    do,
    invert,
    parallel,
    reactive_fallback,
    reactive_sequence,
    sequence,
    subtree,
    timeout,
    wait,
)

_LONGEST_WALK = 10.0  # Seconds. By then a spot that was chosen against a moving enemy is out of date.

_go = timeout(_LONGEST_WALK, action(Fighter.go_to_claim))

_hide_and_peek = sequence(
    condition(Fighter.hurt),
    condition(Fighter.found_cover),
    _go,
    parallel(
        action(Fighter.stay_hidden, on_enter=Fighter.crouch, on_exit=Fighter.stand_up),
        wait(Fighter.hide_time),
        needs="any",
    ),
    condition(Fighter.found_peek),
    _go,
    wait(Fighter.peek_time),
)

_flank = sequence(invert(condition(Fighter.on_target)), condition(Fighter.found_flank), _go)


class Shooter(Fighter):
    """Holds its range and shoots, moves when it has no line, and once hurt takes cover and peeks."""

    tree = reactive_fallback(
        reactive_sequence(
            condition(Fighter.engaged),
            do(Fighter.aim_and_fire),
            condition(Fighter.has_enemy),  # Its shot may have killed the last enemy.
            reactive_fallback(
                subtree("hide and peek", _hide_and_peek),
                subtree("flank", _flank),
                reactive_sequence(condition(Fighter.on_target), action(Fighter.hold_range)),
                action(Fighter.reposition),
            ),
        ),
        do(Fighter.stand_down),
    )
