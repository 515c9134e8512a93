"""Ways to damage bytes, words, arrays and JSON. Each takes a `random.Random`, and knows no format."""

import copy
import math
import re

import numpy as np

INTEGERS = [0, 1, -1, 2, 3, 7, 31, 32, 63, 127, 128, 255, 256, 32767, 32768, 65535, 65536, 10**6, 2**31 - 1, -(2**31)]
FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-4, 1e-8, 1e-40, 300.0, 1e4, 1e8, -1e11, 3e38, math.inf, -math.inf, math.nan]
HUGE = [2**32, 2**53, 2**63, 2**64, 10**400, 1e300, 5e-324]
TEXTS = ["", " ", "0", "ground", "a\0b", "a\nb", "\ud800", "é𝔸", "[door]", "[link to=x]", "%s{0}", "x" * 5000]
SHAPES = [None, True, False, [], [[]], [None], [0, 0, 0], [[0, 0, 0]], {}, {"": 0}]
WORDS = [b"", b"nan", b"inf", b"1e999", b"1e", b"-", b"0x10", b"1,5", b"1_0", b"9" * 5000, b"\xc2\xb2", b"\xff", b"\0"]
WORDS += [b"{", b"}", b"(", b")", b"[", b"]", b'"', b"\\", b"/", b"//", b"#", b"\r", b"\n"]

_WORD = re.compile(rb'[^\s/"]+')


def mutate_bytes(content, chance):
    """Flip, overwrite, cut, insert or repeat. Headers are short, so the start gets more than its share."""
    if not content:
        return chance.randbytes(4)
    start = chance.randrange(min(len(content), chance.choice([100, len(content), len(content)])))
    length = chance.choice([1, 2, 4, 16, 200])
    head, middle, tail = content[:start], content[start : start + length], content[start + length :]
    flipped = bytes([middle[0] ^ 1 << chance.randrange(8)]) + middle[1:]
    replacements = [flipped, flipped, flipped, chance.randbytes(len(middle)), bytes(len(middle)), b"", middle * 2]
    return head if chance.random() < 0.1 else head + chance.choice(replacements) + tail


def mutate_text(content, chance):
    """Change one word, or drop, repeat or move some lines."""
    words = list(_WORD.finditer(content))
    if words and chance.random() < 0.7:
        word = chance.choice(words[: chance.choice([40, None, None])])
        try:
            number = float(word[0])
        except ValueError:
            new = chance.choice([chance.choice(WORDS), chance.choice(words)[0], word[0].upper()])
        else:
            number = int(number) if number.is_integer() else number
            new = chance.choice(WORDS) if chance.random() < 0.15 else str(odd_number(number, chance)).encode()
        return content[: word.start()] + new + content[word.end() :]
    return b"".join(mutate_list(content.splitlines(keepends=True), chance))


def mutate_list(items, chance):
    """Drop, repeat or move a run of items."""
    start = chance.randrange(len(items) + 1)
    end = start + chance.choice([1, 1, 1, 2, 8])
    run, rest = items[start:end], items[:start] + items[end:]
    place = chance.choice([start, chance.randrange(len(rest) + 1)])
    return rest[:place] + run * chance.choice([0, 0, 1, 2, 2, 30]) + rest[place:]


def odd_number(number, chance):
    """One that is near it, which gets past most checks, or one at the edge of some range."""
    if chance.random() < 0.5 and abs(number) < 1e30:
        near = [number + 1, number - 1, -number, number * 2, number * 1000]
        return chance.choice(near if isinstance(number, int) else [*near, number + 1e-3, number / 1000])
    usual = INTEGERS if isinstance(number, int) else FLOATS
    return chance.choice(chance.choice([usual, usual, usual, INTEGERS + FLOATS + HUGE]))


def mutate_numbers(array, chance):
    """Change one number, one row or all of a plain array, in place."""
    if not array.size:
        return
    place, other = (tuple(chance.randrange(length) for length in array.shape) for _ in range(2))
    way = chance.random()
    if way < 0.2:
        array[place[:1]] = array[other[:1]]
        return
    number = odd_number(array[place].item() + 0, chance)
    if array.dtype.kind == "f":
        with np.errstate(all="ignore"):
            value = np.float64(min(number, 1e308) if isinstance(number, int) else number).astype(array.dtype)
    else:
        value = np.uint64(number % 2**64 if isinstance(number, int) else 0).astype(array.dtype)
    array[() if way > 0.95 else place] = value


def mutate_words(content, chance):
    """Change one aligned number in bytes whose layout is not known."""
    damaged, kind = bytearray(content), np.dtype(chance.choice(["<f4", "<f4", "<i4", "<u2", "u1"]))
    if count := len(damaged) // kind.itemsize:
        mutate_numbers(np.frombuffer(damaged, kind, 1, chance.randrange(count) * kind.itemsize), chance)
    return bytes(damaged)


def mutate_json(document, chance):
    """Change one place in a dict or a list, in place."""
    places = list(_places(document))
    if not places:
        return
    # Half of the time by descent, so that a long list does not crowd out a lone field.
    container, key = chance.choice(places) if chance.random() < 0.5 else _descend(document, chance)
    value, way = container[key], chance.random()
    if way < 0.12:
        del container[key]
    elif way < 0.27:
        container[key] = copy.deepcopy(chance.choice(SHAPES + TEXTS[:3] + INTEGERS[:3]))
    elif way < 0.45 or value is None or isinstance(value, dict):
        donor, name = chance.choice([each for each in places if type(each[0][each[1]]) is type(value)])
        if isinstance(value, dict) and donor[name] and chance.random() < 0.7:
            extra = chance.choice(list(donor[name]))
            value[extra] = copy.deepcopy(donor[name][extra])
        else:
            container[key] = chance.choice(INTEGERS + FLOATS) if value is None else copy.deepcopy(donor[name])
    elif isinstance(value, bool):
        container[key] = not value
    elif isinstance(value, str):
        container[key] = chance.choice(TEXTS)
    elif isinstance(value, list):
        container[key] = [copy.deepcopy(each) for each in mutate_list(value, chance)]
    else:
        container[key] = odd_number(value, chance)


def _keys(value):
    return list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()


def _places(value):
    for key in _keys(value):
        yield value, key
        yield from _places(value[key])


def _descend(container, chance):
    key = chance.choice(_keys(container))
    return _descend(container[key], chance) if _keys(container[key]) and chance.random() < 0.85 else (container, key)
