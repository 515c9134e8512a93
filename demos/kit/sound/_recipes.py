"""How each sound is made. A recipe takes a source of randomness, so that its variants differ."""

import numpy as np

from navai.demos.kit.sound._signals import (
    Random,
    Signal,
    burst,
    curve,
    echoing,
    filtered,
    layered,
    noise,
    ring,
    struck,
    swelling,
    thump,
    times,
    tone,
    voice,
)

_BRASS = (1, 0.6, 0.45, 0.3, 0.2, 0.12, 0.07)
_REED = (1, 0, 0.33, 0, 0.2, 0, 0.1)


def _gun(random: Random, seconds: float, pitch: float, brightness: float) -> Signal:
    crack, blast = burst(random, 0.04, 1500, 9000), burst(random, seconds, 120, brightness)
    # Overdriving it is what turns a puff into a bang.
    report = np.tanh(1.8 * layered((0, 0.8, crack), (0, 1, blast), (0, 0.9, thump(seconds, pitch))))
    return echoing(random, report, 2.5 * seconds, 0.2)


def _clack(random: Random, pitch: float) -> Signal:
    return layered((0, 1, burst(random, 0.035, pitch, 7000)), (0, 0.5, ring(0.08, pitch, pitch * 1.7, pitch * 2.9)))


def _knock(random: Random, pitch: float) -> Signal:
    return layered((0, 1, ring(0.16, pitch, pitch * 2.3, pitch * 3.9)), (0, 0.7, burst(random, 0.04, 400, 3500)))


def _creak(random: Random, seconds: float, *rates: float) -> Signal:
    """Wood that sticks and slips so many times a second."""
    slips = tone(curve(seconds, *rates) * (1 + 0.08 * noise(random, seconds, 4, 30)), [1.0] * 16)
    return swelling(filtered(slips, (500, 800), (1300, 1700)), 0.3)


def _note(seconds: float, *pitches: float) -> Signal:
    return layered(*((0, 1, struck(tone(curve(seconds, pitch, pitch), _BRASS), 0.015)) for pitch in pitches))


def _beeps(seconds: float, gap: float, *pitches: float) -> Signal:
    beeps = [np.tanh(4 * swelling(np.ones(len(times(seconds))))) * tone(curve(seconds, f, f), _REED) for f in pitches]
    return layered(*((gap * number, 1.0, beep) for number, beep in enumerate(beeps)))


def _motor(random: Random, seconds: float, *pitches: float) -> Signal:
    return tone(curve(seconds, *pitches), _BRASS) + 0.4 * noise(random, seconds, 1500, 6000)


def pistol(random: Random) -> Signal:
    return _gun(random, 0.18, 110, 3200)


def rifle(random: Random) -> Signal:
    return _gun(random, 0.13, 85, 4500)


def shotgun(random: Random) -> Signal:
    pump = (0.38, 0.22, _clack(random, 700)), (0.5, 0.25, _clack(random, 950))
    return layered((0, 1, _gun(random, 0.36, 55, 2200)), *pump)


def enemy_shot(random: Random) -> Signal:
    return layered((0, 1, _gun(random, 0.16, 140, 1800)), (0, 0.4, struck(tone(curve(0.2, 1500, 600, 350, 250)))))


def dry_fire(random: Random) -> Signal:
    return layered((0, 0.6, _clack(random, 2100)), (0.05, 1, _clack(random, 1500)))


def reload(random: Random) -> Signal:
    out = (0, 0.6, _clack(random, 1300)), (0.05, 0.2, swelling(noise(random, 0.2, 900, 4000)))
    home = (0.5, 1, _clack(random, 600)), (0.5, 0.6, thump(0.08, 150))
    return layered(*out, *home, (0.78, 0.7, _clack(random, 1100)), (0.88, 1, _clack(random, 1600)))


def hit_marker(random: Random) -> Signal:
    return layered((0, 1, ring(0.1, 1900, 2850)), (0, 0.6, burst(random, 0.05, 300, 1500)))


def hurt(random: Random) -> Signal:
    grunt = voice(random, curve(0.3, 150, 165, 120, 95) * random.uniform(0.9, 1.1), (600, 1100, 2400), 0.4)
    return layered((0, 1, thump(0.2, 65)), (0, 0.6, burst(random, 0.08, 200, 2000)), (0.03, 0.6, swelling(grunt, 0.15)))


def footstep(random: Random) -> Signal:
    heel, toe = burst(random, 0.08, 120, 900, 0.004), burst(random, 0.1, 500, 3500, 0.01)
    return layered((0, 0.8, thump(0.09, random.uniform(70, 95))), (0, 1, heel), (random.uniform(0.03, 0.06), 0.3, toe))


def jump(random: Random) -> Signal:
    return layered((0, 0.7, footstep(random)), (0.01, 0.35, swelling(noise(random, 0.22, 400, 2200), 0.25)))


def land(random: Random) -> Signal:
    return layered((0, 1.2, thump(0.22, 58)), (0, 0.8, footstep(random)), (0.05, 0.6, footstep(random)))


def slide(random: Random) -> Signal:
    grit = noise(random, 0.85, 1200, 5000) * (1 + noise(random, 0.85, 15, 70)) * curve(0.85, 0.5, 0.1)
    return swelling(noise(random, 0.85, 120, 900) + grit, 0.08)


def mantle(random: Random) -> Signal:
    hands = (0, 1, burst(random, 0.07, 250, 2500)), (0.06, 0.8, burst(random, 0.07, 250, 2000))
    return layered(*hands, (0.08, 0.3, swelling(noise(random, 0.35, 300, 2000))), (0.4, 0.6, footstep(random)))


def door_open(random: Random) -> Signal:
    return layered((0, 1, _clack(random, 800)), (0.08, 0.4, _creak(random, 0.6, 95, 150, 135, 190)))


def door_shut(random: Random) -> Signal:
    slam = layered((0, 1, thump(0.25, 60)), (0, 0.7, _knock(random, 130)), (0.06, 0.4, _clack(random, 1100)))
    return echoing(random, slam, 0.4, 0.2)


def door_slide(random: Random) -> Signal:
    motor = tone(curve(0.58, 70, 130, 135, 130, 80), _BRASS) * 0.4 + noise(random, 0.58, 150, 1200) * 0.6
    return layered((0, 0.5, burst(random, 0.3, 2500, 8000, 0.01)), (0, 1, swelling(motor)), (0.52, 1, thump(0.18, 70)))


def plank_break(random: Random) -> Signal:
    splinters = [(at, 1.1 - 3 * (at - 0.1), burst(random, 0.04, 900, 6000)) for at in random.uniform(0.1, 0.32, 8)]
    snap = (0.1, 1.3, _knock(random, 170)), (0.1, 1, burst(random, 0.15, 300, 4000))
    return layered((0, 0.4, _creak(random, 0.14, 110, 220)), *snap, *splinters, (0.5, 0.4, _knock(random, 260)))


def plank_repair(random: Random) -> Signal:
    return layered(*((0.17 * blow, 0.7 + 0.15 * blow, _knock(random, 240 + 35 * blow)) for blow in range(3)))


def groan(random: Random) -> Signal:
    seconds = random.uniform(1.0, 1.7)
    pitch = curve(seconds, *random.uniform(0.85, 1.25, 3), 0.7) * random.uniform(70, 115)
    shut, wide = voice(random, pitch, (330, 750), 0.7), voice(random, pitch, (600, 1000, 2300), 0.9)
    mouth = curve(seconds, 0, 1, random.uniform(0.3, 1), 0)
    return swelling(shut * (1 - mouth) + wide * mouth, 0.3)


def swipe(random: Random) -> Signal:
    snarl = swelling(voice(random, curve(0.35, 130, 190, 120), (750, 1300, 2600), 1), 0.25)
    air = (0.15, 0.9, swelling(noise(random, 0.2, 1200, 4500))), (0.22, 0.9, swelling(noise(random, 0.2, 350, 1400)))
    return layered((0, 0.7, snarl), *air)


def purchase(random: Random) -> Signal:
    bells = (0.05, 1, ring(0.5, 1319, 2638, 3960)), (0.15, 1, ring(0.8, 1976, 3952, 5930))
    return layered((0, 0.7, _clack(random, 900)), *bells)


def refusal(random: Random) -> Signal:
    return _beeps(0.14, 0.16, 165, 131)


def round_start(random: Random) -> Signal:
    toll = ring(2.2, 147, 175, 294, 441, 590, 810)
    drone = swelling(tone(curve(2.4, 73.4, 73.4), _BRASS) + tone(curve(2.4, 77.8, 77.8), _BRASS), 0.4)
    return echoing(random, layered((0, 1, thump(0.6, 48)), (0, 1, toll), (0.9, 0.8, toll), (0, 0.2, drone)), 0.8, 0.3)


def coin(random: Random) -> Signal:
    clink = ring(0.3, *np.array([3900, 5700, 8300]) * random.uniform(0.95, 1.05))
    return layered((0, 1, clink), (0.13, 0.5, clink), (0.21, 0.25, clink))


def bag_thud(random: Random) -> Signal:
    cloth = burst(random, 0.22, 700, 3500, 0.02)
    return layered((0, 1, thump(0.25, 55)), (0, 0.9, burst(random, 0.2, 80, 500, 0.005)), (0.02, 0.2, cloth))


def takedown(random: Random) -> Signal:
    gasp = swelling(voice(random, curve(0.25, 160, 100), (380, 900), 0.6), 0.2)
    blow = (0, 1, thump(0.14, 80)), (0, 0.7, burst(random, 0.06, 200, 1800))
    return layered(*blow, (0.04, 0.4, gasp), (0.45, 0.8, bag_thud(random)))


def suspicion(random: Random) -> Signal:
    question = swelling(tone(curve(0.55, 440, 440, 466, 622), (1, 0.3, 0.15)), 0.6)
    return echoing(random, layered((0, 0.6, ring(0.4, 220, 440)), (0, 1, question)), 0.5, 0.25)


def detection(random: Random) -> Signal:
    stab = layered((0, 1.5, thump(0.4, 55)), (0, 0.5, _note(0.15, 587, 831)), (0.09, 0.6, _note(0.9, 831, 880, 1175)))
    return echoing(random, stab, 0.6, 0.25)


def alarm(random: Random) -> Signal:
    """One second that joins up with itself: its mean pitch is a whole number of hertz."""
    return tone(800 - 180 * np.cos(2 * np.pi * times(1)) - 50 * np.sin(4 * np.pi * times(1)), _REED)


def win(random: Random) -> Signal:
    climb = [(0.13 * beat, 1.0, _note(0.4, pitch)) for beat, pitch in enumerate((392, 523, 659))]
    return echoing(random, layered(*climb, (0.42, 0.7, _note(1.8, 262, 523, 659, 784))), 0.7, 0.25)


def lose(random: Random) -> Signal:
    fall = [(0.35 * beat, 1.0, _note(0.7, pitch)) for beat, pitch in enumerate((311, 294, 262))]
    end = (1.05, 0.7, _note(2, 98, 196, 233)), (1.05, 1.5, thump(0.8, 45))
    return echoing(random, layered(*fall, *end), 0.8, 0.3)


def mask(random: Random) -> Signal:
    cloth, snap = swelling(noise(random, 0.25, 700, 4500), 0.7), burst(random, 0.05, 600, 5000)
    return layered((0, 0.4, cloth), (0.22, 1, snap), (0.22, 1.2, thump(0.5, 60)), (0.24, 0.4, _note(0.9, 147, 220)))


def trespass(random: Random) -> Signal:
    return echoing(random, layered((0, 1, _note(0.35, 311)), (0.16, 1, _note(0.6, 220))), 0.4, 0.2)


def shout(random: Random) -> Signal:
    pitch = random.uniform(0.92, 1.08)
    first = swelling(voice(random, pitch * curve(0.16, 170, 195), (560, 1800, 2500), 0.6), 0.3)
    second = swelling(voice(random, pitch * curve(0.42, 200, 235, 190, 135), (760, 1200, 2500), 0.7), 0.25)
    return echoing(random, layered((0, 0.8, first), (0.19, 1, second)), 0.4, 0.2)


def scream(random: Random) -> Signal:
    pitch = curve(0.8, 0.75, 1.05, 1, 0.97, 0.72) * random.uniform(420, 760)
    return echoing(random, swelling(voice(random, pitch, (900, 1400, 2900), 0.3), 0.2), 0.4, 0.2)


def phone(random: Random) -> Signal:
    return layered((0, 1, _beeps(0.1, 0.17, 852, 852, 852)), (0, 1, _beeps(0.1, 0.17, 1477, 1477, 1477)))


def tie(random: Random) -> Signal:
    teeth = [(0.2 * (tooth / 14) ** 0.7, 0.5 + tooth / 28, burst(random, 0.012, 2000, 8000)) for tooth in range(14)]
    return layered(*teeth)


def pager(random: Random) -> Signal:
    return _beeps(0.07, 0.11, 2093, 2093, 2637, 2093)


def keycard(random: Random) -> Signal:
    return layered((0, 0.4, swelling(noise(random, 0.16, 2000, 7000))), (0.17, 1, _beeps(0.1, 0.11, 1175, 1760)))


def drill(random: Random) -> Signal:
    """One second that joins up with itself."""
    grinding = 0.5 * noise(random, 1, 1800, 6000) * np.sin(np.pi * 7 * times(1)) ** 2
    edges: Signal = np.minimum(150 * np.sin(np.pi * times(1)) ** 2, 1)
    whine: Signal = tone(curve(1, 190, 190), _BRASS) + grinding
    return whine * edges


def drill_start(random: Random) -> Signal:
    return layered((0, 1, _clack(random, 500)), (0.08, 0.4, swelling(_motor(random, 0.6, 40, 150, 190), 0.7)))


def drill_jam(random: Random) -> Signal:
    dying = struck(_motor(random, 0.9, 190, 110, 60, 35), 0.01)
    return layered((0, 1, _knock(random, 330)), (0, 0.6, dying), (0.5, 0.4, _beeps(0.16, 0.26, 622, 622)))


def drill_done(random: Random) -> Signal:
    bolts = [(0.3 + 0.14 * bolt, 0.8, _clack(random, 420 + 60 * bolt)) for bolt in range(3)]
    return layered((0, 0.4, struck(_motor(random, 0.7, 260, 150, 60), 0.01)), *bolts, (0.75, 1.3, thump(0.4, 65)))


def squad(random: Random) -> Signal:
    return echoing(random, swelling(tone(curve(1.6, 600, 1250, 700, 1250, 700, 1250, 550), _REED), 0.3), 0.6, 0.3)


def assault(random: Random) -> Signal:
    """Two bars of drums and bass, which end in time to begin again."""
    bass = [
        (0.2 * beat, 0.5, _note(0.2, pitch)) for beat, pitch in enumerate([110] * 6 + [131, 123] + [98] * 6 + [104] * 2)
    ]
    kicks = [(0.4 * beat, 1.3, thump(0.18, 55)) for beat in range(8)]
    snares = [(0.4 + 0.8 * beat, 0.6, burst(random, 0.14, 900, 6000)) for beat in range(4)]
    return layered(*bass, *kicks, *snares, *((0.2 + 0.4 * n, 0.25, burst(random, 0.05, 6000, 12000)) for n in range(8)))
