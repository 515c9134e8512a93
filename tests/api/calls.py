"""Every public call, with what to draw for each of its arguments.

A key is a method, or an attribute with "=" after it. Attributes that can only be read need no entry: all are read.
"""

from hypothesis import strategies as st

import navai
from tests.api.values import (
    agent,
    area,
    areas,
    behaviour,
    damage,
    direction,
    distance,
    each,
    either,
    flag,
    group,
    index,
    json_value,
    late,
    made,
    mostly,
    name,
    names,
    number,
    others,
    overrides,
    pause,
    point,
    points,
    scenery,
    seconds,
    size,
    size_name,
    snap,
    tally,
    target,
    threads,
    volume,
    weapon,
)


def _set(**values):
    return {f"{attribute}=": {"value": value} for attribute, value in values.items()}


def _file(*suffixes):
    return late("file", either(*suffixes))


_SPAWN = {
    "size": size_name,
    "behaviour": behaviour,
    "team": name,
    "facing": direction,
    "external": mostly(st.just(False), flag),
}
_RENAMED = st.dictionaries(*[either("patrol", "chase", "Guard", "Zombie", "agent.speed", "x")] * 2, max_size=1)
_RAY = {
    "max_distance": distance,
    "scenery": scenery,
    "agents": flag,
    "ignore": st.none() | agent,
    "ignore_team": st.none() | name,
}
_FILTERED = {"areas": areas, "size": size_name, "snap": snap}
_PAIR = dict(start=point, goal=point, **_FILTERED)
_PAIRS = dict(starts=point | points, goals=points, threads=threads, **_FILTERED)
_PIECE = late("piece", st.integers(0, 1))
_NODE = either("Shed", "Deck", "Hatch", "Step", "nothing")
_SHOT = {"weapon": weapon, "damage": damage}
_AGENT_STATES = "idle", "investigating", "returning", "in_combat", "chasing", "fleeing", "calm", "cross", "fallen"

_AGENT_COMMANDS = {
    "alert_allies": {"radius": distance},
    "cancel_strike": {},
    "claim": {"point": each(point)},
    "correct_position": {"point": each(point)},
    "despawn": {},
    "emit": {"name": name, "duration": each(seconds)},
    "engage": {
        "target": st.none() | others,
        "weapon": st.none()
        | weapon
        | made(navai.MeleeSettings, reach=number(0, 3), wind_up=number(0, 1), arc=number(0, 360)),
        "damage": damage,
        "distance": st.none() | distance | pause,
    },
    "face": {"direction": each(direction)},
    "finish_link": {},
    "fire_at": dict(target=target, **_SHOT),
    "flee": {"threat": target, "distance": distance},
    "follow": {"target": others, "distance": st.none() | distance | pause},
    "force_state": {"name": either(*_AGENT_STATES)},
    "forget": {},
    "investigate": {"place": st.none() | each(point), "seconds": seconds},
    "look_ahead": {},
    "look_round": {"seconds": seconds},
    "look_at": {"target": target},
    "move_in_formation": {
        "goal": agent | point,
        "shape": either("line", "column", "wedge", "block") | late("for_each", points.filter(bool)),
        "spacing": number(0.5, 3),
    },
    "move_to": {"goal": each(point)},
    "notice": {"target": st.none() | others, "at": st.none() | each(point), "awareness": each(seconds), "reason": name},
    "override": {"settings": overrides},
    "patrol": {
        "route": points | late("route") | st.none(),
        "stops": st.none() | st.lists(st.integers(-1, 2), max_size=2),
        "pause": pause,
    },
    "push": {"velocity": each(direction)},
    "release_claim": {},
    "resume_patrol": {},
    "return_to_origin": {},
    "shoot": dict(target=target, **_SHOT),
    "steer": {"velocity": each(direction)},
    "stop": {},
    "strike": {
        "target": others,
        "damage": damage,
        "reach": distance,
        "wind_up": seconds,
        "cooldown": seconds,
        "arc": number(0, 360),
    },
    "take_damage": {"amount": each(damage), "source": st.none() | others, "reason": name},
    "teleport": {"point": each(point)},
    "use": {"station": name | late("subject", st.just(navai.Station), index), "duration": st.none() | pause},
    "wander": {"radius": distance, "centre": st.none() | each(point), "pause": pause},
    **_set(
        acceleration=each(number(1, 30)),
        animates_links=each(flag),
        apparent_team=st.none() | each(name),
        area_filter=each(areas),
        bag=json_value,
        behaviour=behaviour,
        facing=each(direction),
        foe=st.none() | others,
        health=each(number(-20, 200)),
        height=each(number(0.5, 3)),
        holds_position=each(flag),
        hover_height=each(number(0, 5)),
        keys=names,
        leaves_hazards=each(flag),
        max_speed=each(number(0, 12)),
        mood=each(index),
        name=st.none() | each(name),
        pitch=each(number(-90, 90)),
        origin=each(point),
        origin_facing=each(direction),
        position=each(point),
        priority=each(st.integers(-100, 100)),
        radius=each(number(0.1, 1.5)),
        squeezes=each(flag),
        stance=each(either(*navai.Stance)),
        stopping_distance=each(number(0, 3)),
        team=each(name),
        time_gap=each(number(0, 2)),
        turn_rate=each(number(0, 720)),
        visibility=each(number(0, 10)),
    ),
}
_AGENT_QUESTIONS = {
    **{key: {"target": target | points} for key in ("can_see", "has_line_of_sight", "in_frustum", "in_radius")},
    **{key: {"target": others} for key in ("can_shoot", "recall")},
    "can_open": {"door": late("subject", st.just(navai.Door), index)},
    "can_touch": {"target": others, "reach": distance},
    "distance_to": {"target": target},
    "neighbours": {"radius": distance, "among": st.none() | group | agent, "most": either(1, 8, 256)},
    "path_segments": {},
    "visible_ground": {"stance": either(*navai.Stance)},
}
_MOVABLE = {"move_to": {"place": point | volume}, "remove": {}}
_TACTIC = {"agents": agent | group}

# These may change the world or its navmesh.
COMMANDS = {
    navai.World: {
        "add_clue": {"point": point, "noticed_by": name, "visibility": number(0, 10)},
        "add_occluder": {"volume": volume, "name": name, "solid": flag},
        "add_hazard": {"volume": volume, "seconds": st.none() | seconds, "damage": damage, "name": name},
        "add_station": {
            "name": name,
            "places": point | points,
            "duration": pause,
            "facing": st.none() | direction,
            "queue": st.none() | points,
            "activity": st.none() | name,
        },
        "explode": {
            "point": point,
            "radius": distance,
            "damage": damage,
            "source": st.none() | agent,
            "friendly_fire": flag,
            "push": distance,
            "noise": st.none() | distance,
        },
        "make_noise": {"point": point, "radius": distance, "source": st.none() | agent, "reason": name},
        "restore": {
            "snapshot": late("snapshot", index, flag),
            "behaviours": st.lists(behaviour.filter(bool), max_size=2),
            "adapt": flag,
            "renamed": mostly(st.none(), _RENAMED),
            "keep_settings": flag,
        },
        "replace_behaviour": {"old": behaviour, "new": behaviour, "renamed": mostly(st.none(), _RENAMED)},
        "set_relation": {
            "team": name,
            "other": name,
            "relation": either("hostile", "neutral", "friendly"),
            "mutual": flag,
        },
        "spawn": dict(at=point, name=st.none() | name, **_SPAWN),
        "spawn_many": dict(points=points, **_SPAWN),
        "step": {"dt": either(0, 1e-12, 1e-9, 1e-6, 1 / 144, 1 / 60, 1 / 30, 0.1, 0.5, 2)},
        **_set(line_of_sight=st.none() | late("host_sight"), blackboard=st.dictionaries(name, json_value, max_size=2)),
    },
    navai.Agent: _AGENT_COMMANDS,
    navai.Agents: _AGENT_COMMANDS,
    navai.NavMesh: {
        "add_area": {"name": area | name, "volume": volume, "cost": st.none() | number(0.2, 9)},
        "add_box_obstacle": {"centre": point, "size": size, "yaw": number(0, 180)},
        "add_door": {"volume": volume, "name": name, "is_open": flag, "see_through": flag},
        "add_geometry": {"level": _PIECE, "at": point, "yaw": number(0, 180), "name": st.none() | name},
        "remove_geometry": {"name": _NODE},
        "add_link": {
            "start": point,
            "end": point,
            "bidirectional": flag,
            "cost": st.none() | number(0, 9),
            "duration": st.none() | seconds,
            "area": area,
            "single_file": flag,
            "name": name,
        },
        "add_obstacle": {"volume": volume, "name": name, "see_through": flag},
        "set_area_cost": {"name": area, "cost": number(0.2, 9)},
    },
    navai.Geometry: {"remove": {}},
    navai.GeometryChange: {"apply": {}},
    navai.Obstacle: _MOVABLE,
    navai.AreaVolume: _MOVABLE,
    navai.Occluder: _MOVABLE,
    navai.Door: {
        "remove": {},
        **_set(
            is_open=flag, opens_for=names, key=st.none() | name, opening_time=seconds, shuts_after=st.none() | seconds
        ),
    },
    navai.Hazard: {"remove": {}},
    navai.Station: {"remove": {}},
    navai.Link: {"remove": {}, **_set(enabled=flag)},
    navai.Clue: {"remove": {}, **_set(position=point, visibility=number(0, 10), found=flag)},
    navai.tactics: {
        "find_cover": dict(**_TACTIC, threat=target, radius=number(1, 8), keep_away=distance),
        "find_firing_position": dict(**_TACTIC, target=target, distance=st.none() | distance, radius=number(1, 8)),
        "find_flank": dict(**_TACTIC, target=target, distance=number(1, 8)),
        "search": dict(
            **_TACTIC, around=st.none() | point, radius=distance, speed=number(1, 9), seconds=st.none() | seconds
        ),
    },
}

# These change nothing.
QUESTIONS = {
    navai.GeometryChange: {"wait": {}},
    navai.World: {
        "add_observer": {"observer": late("observer")},
        "add_system": {"system": st.just(tally)},
        "agent": {"key": index | name},
        "explain_movement": {"agent": agent},
        "explain_sight": {"observer": agent, "target": agent},
        "raycast": dict(origin=point, direction=direction, **_RAY),
        "raycasts": dict(origins=point | points, directions=direction, all_hits=flag, **_RAY),
        "record": {"path": _file(".recording"), "hash_every": either(1, 3), "keyframe_every": either(1, 4, 600)},
        "relation": {"team": name, "other": name},
        "remove_observer": {"observer": late("observer")},
        "remove_system": {"system": st.just(tally)},
        "snapshot": {},
        "state_hash": {},
    },
    navai.Agent: _AGENT_QUESTIONS,
    navai.Agents: {
        **_AGENT_QUESTIONS,
        "__getitem__": {"index": index | st.lists(index, max_size=2) | st.lists(flag, max_size=4) | st.slices(4)},
        "has_behaviour": {"behaviour": behaviour | either(navai.AgentBehaviour)},
        "of": {"members": st.lists(agent | group, max_size=3)},
    },
    navai.NavMesh: {
        **dict.fromkeys(("are_reachable", "slide_points", "walk_lines"), _PAIRS),
        **dict.fromkeys(("is_reachable", "slide_point", "walk_line"), _PAIR),
        "distances": dict(start=point, goals=points, max_distance=distance, threads=threads, **_FILTERED),
        "door": {"name": name},
        "drape_lines": {"starts": point | points, "ends": points},
        "explain_path": {"start": point, "goal": point, "areas": areas, "size": size_name},
        "explain_point": {"point": point, "areas": areas, "size": size_name},
        "export": {"path": _file(".bin", ".glb", ".obj", ".nav", ".x")},
        "find_path": dict(exact=flag, follow_ground=flag, clearance=snap, **_PAIR),
        "find_path_to_nearest": dict(start=point, goals=points, follow_ground=flag, clearance=snap, **_FILTERED),
        "find_paths": dict(exact=flag, follow_ground=flag, clearance=snap, **_PAIRS),
        "from_level": {
            "source": late("level") | _file(".glb", ".obj", ".nav"),
            "agent_radius": number(0.1, 1),
            "agent_height": number(1, 2),
            "max_climb": number(0, 1),
            "level": st.none() | late("level"),
            "threads": threads,
        },
        "island_at": dict(point=point, **_FILTERED),
        "islands_at": dict(points=points, threads=threads, **_FILTERED),
        "load": {"path": _file(".bin", ".glb", ".obj", ".nav"), "level": st.none() | late("level"), "threads": threads},
        "nearest": {
            "point": point,
            "max_distance": distance,
            "reachable_from": st.none() | point,
            "areas": areas,
            "size": size_name,
        },
        "nearest_points": {
            "points": points,
            "max_distance": distance,
            "reachable_from": st.none() | point,
            "areas": areas,
            "size": size_name,
            "threads": threads,
        },
        "nearest_wall": dict(point=point, max_distance=distance, **_FILTERED),
        "nearest_walls": dict(points=points, max_distance=distance, threads=threads, **_FILTERED),
        "of_size": {"size": size_name.filter(bool)},
        "polygons": {},
        "prepare_geometry": {
            "add": _PIECE | st.lists(st.tuples(_PIECE, point), max_size=2),
            "remove": st.lists(_NODE, max_size=1),
            "threads": threads,
        },
        "random_points": {
            "count": index,
            "seed": index,
            "reachable_from": st.none() | point,
            "centre": st.none() | point,
            "radius": st.none() | distance,
            "areas": areas,
            "size": size_name,
        },
        "report": {},
        "save": {"path": _file(".nav")},
    },
    navai.tactics: {
        "is_searching": _TACTIC,
        "last_choices": {"world": late("subject", st.just(navai.World), index)},
        "sample_points": dict(**_TACTIC, around=st.none() | target, radius=number(1, 8), spacing=number(0.5, 2)),
        "search_places": {"world": late("subject", st.just(navai.World), index)},
        "unsearched_points": {"agent": agent},
    },
}

# Changes to the settings of the world, or of a behaviour, at the ends of their ranges too.
CROWD_TUNING = st.fixed_dictionaries(
    {},
    optional={
        "decision_interval": either(0, 0.05, 1),
        "squeeze_after": either(0, 1),
        "stuck_after": either(0.1, 600),
        "planning_rate": either(1000, 10**10),
    },
)
BEHAVIOUR_TUNING = st.fixed_dictionaries(
    {},
    optional={
        "agent": st.fixed_dictionaries(
            {},
            optional={"speed": either(0, 5, 100), "think_interval": either(0, 0.3, 60), "turn_rate": either(0, 10_000)},
        ),
        "vision": st.fixed_dictionaries(
            {},
            optional={
                "walk": made(dict, range=either(0, 1000), horizontal_angle=either(0, 179), radius=either(0, 100)),
                "far_detection_time": either(0.01, 600),
            },
        ),
        "hearing": made(dict, sensitivity=either(0, 100)),
    },
)
