"""Arithmetic that ends in a comparison, run for many grid points on one tile of bars at a time.

The tile stays in the processor's cache while every point reads it, and only bits are written.
"""

import math

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.intrinsics import WORD, clear_signs, floats_at, kernel, step
from alphasieve.tools.backtest.records import Records

TILE = 512
_FLOAT_BYTES = 8

OPERATIONS = ("add", "sub", "mul", "div", "neg", "abs")
ADD, SUB, MUL, DIV, NEG, ABS, COMPARE = range(len(OPERATIONS) + 1)


@kernel
def compare(
    program: Ints,
    operands: Records,
    bars: int,
    tie: float,
    tiles: Floats,
    addresses: Ints,
    at_least: Ints,
    at_most: Ints,
) -> None:
    """For each row of `operands`, set the bars on which one side is at least and at most the other.

    An instruction is (operation, slot, slot), and the last one compares. The first slots are the
    operands, and each instruction's result takes the next. `tiles` and `addresses` are scratch,
    with a row for each slot.
    """
    width = operands.shape[1]
    for start in range(0, bars, TILE):
        count, words = min(TILE, bars - start), slice(start // WORD, (start + TILE) // WORD)
        for variant in range(len(operands)):
            for slot in range(len(tiles)):
                addresses[slot] = tiles[slot].ctypes.data
            for slot in range(width):
                operand, tile = operands[variant, slot], tiles[slot]
                if operand.address == 0:
                    tile[:] = operand.value
                elif count == TILE:
                    addresses[slot] = operand.address + start * _FLOAT_BYTES
                else:  # whole words are compared, which would read past the series' end
                    for bar in range(count):
                        tile[bar] = floats_at(operand.address)[start + bar]
            for line in range(len(program)):
                left, right = addresses[program[line, 1]], addresses[program[line, 2]]
                if program[line, 0] == COMPARE:
                    _compare(left, right, tie, at_least[variant, words], at_most[variant, words])
                else:
                    _calculate(program[line, 0], left, right, tiles[width + line])


@step
def _calculate(operation: int, left: int, right: int, results: Floats) -> None:
    xs, ys = floats_at(left), floats_at(right)
    for bar in range(TILE):
        x, y = xs[bar], ys[bar]
        if operation == ADD:
            result = x + y
        elif operation == SUB:
            result = x - y
        elif operation == MUL:
            result = x * y
        elif operation == DIV:
            result = x / y
        elif operation == NEG:
            result = -x
        else:
            result = abs(x)
        results[bar] = result if abs(result) < math.inf else math.nan


@step
def _compare(left: int, right: int, tie: float, at_least: Ints, at_most: Ints) -> None:
    """As the formula language compares: numbers within `tie` of each other's size are equal."""
    for word in range(len(at_least)):
        offset = word * WORD * _FLOAT_BYTES
        # Without a near tie or a NaN among them, which is usual, the signs say everything.
        lower, clear = clear_signs(left + offset, right + offset, 2 * tie)
        at_least[word], at_most[word] = ~lower, lower
        if not clear:
            xs, ys = floats_at(left + offset), floats_at(right + offset)
            lower = upper = 0
            for bar in range(WORD):
                lower |= (xs[bar] - ys[bar] <= tie * abs(ys[bar])) << bar
                upper |= (ys[bar] - xs[bar] <= tie * abs(xs[bar])) << bar
            at_least[word], at_most[word] = upper, lower


@kernel
def find_turns(before: Ints, now: Ints, unless: Ints, starts: Ints, turns: Ints) -> None:
    """Set the bars that have `now` but not `unless`, and whose symbol's last bar had `before`."""
    for variant in range(len(turns)):
        carried, past, out = before[variant, :-1], before[variant, 1:], turns[variant, 1:]
        turns[variant, 0] = before[variant, 0] << 1
        for word in range(len(out)):
            out[word] = past[word] << 1 | (carried[word] < 0)  # the sign is a word's last bar
        for word in range(turns.shape[1]):
            turns[variant, word] &= now[variant, word] & ~unless[variant, word]
        for start in starts[:-1]:
            turns[variant, start // WORD] &= ~(1 << start % WORD)


@kernel
def find_recent(events: Ints, spans: Ints, starts: Ints, recent: Ints, stale: Ints) -> None:
    """Of a symbol's bars from its first event on, set those within a span of one, and the rest."""
    for point in range(len(spans)):
        span, bits = spans[point], events[point % len(events)]
        for symbol in range(len(starts) - 1):
            first, end = starts[symbol], starts[symbol + 1]
            covered, seen = 0, 0  # by earlier words: a count of bars, and no bits or all
            for word in range(first // WORD, -(-end // WORD)):
                own = _low_bits(end - word * WORD) & ~_low_bits(first - word * WORD)
                now = bits[word] & own
                near, reach = (now if span > 0 else 0), 1
                while now and reach < min(span, WORD):
                    near |= near << min(reach, span - reach)
                    reach *= 2
                near |= _low_bits(covered)
                recent[point, word] |= near & own
                stale[point, word] |= (seen | now | -now) & ~near & own
                covered -= WORD
                if now:
                    covered, seen = _highest_bit(now) + span - WORD, -1


@step
def _low_bits(count: int) -> int:
    return -1 if count >= WORD else ~(-1 << max(count, 0))


@step
def _highest_bit(word: int) -> int:
    position = 0
    for half in (32, 16, 8, 4, 2, 1):
        if word >> (position + half):
            position += half
    return position
