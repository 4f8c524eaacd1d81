"""Telling which conditions belong to which verb.

English puts the verb first ("buy when X") or last ("if X, buy"), and Chinese puts it last.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from alphasieve.schemas.brief import Condition, Rule
from alphasieve.tools.brief.conditions import all_of, any_of, negated
from alphasieve.tools.brief.meaning.wishes import Glue, Reverse, Setting, Test, Verb, Wish

EXITS = ("sell", "cover", "exit")
_PAUSES = ("COMMA", "DASH", "SLASH", "LPAR", "RPAR", "THEN")


@dataclass(eq=False)
class Term:
    """A condition, with the words that lead up to it."""

    wish: Wish
    after: frozenset[str]
    """The kinds of glue since the last phrase, such as `OR`, `ONLY` or `COMMA`."""

    @property
    def is_mirror(self) -> bool:
        return self.wish.said == Reverse(is_mirror=True)

    def condition(
        self, traded: Sequence[str], entry: Rule | None, on_the_day: bool
    ) -> Condition | None:
        said = self.wish.said
        if not isinstance(said, Test):
            return self._from_entry(all_of(entry)) if entry else None
        own = said.condition
        if on_the_day and said.ahead:
            self.wish.notes.append("The order fills at the open of the day that is named.")
            return own.but(formula=said.ahead, mirror=said.ahead)
        if said.ahead:
            self.wish.notes.append("The date is that of the signal, which fills at the next open.")
        if len(said.symbols) != 1 or said.symbols == tuple(traded):
            return own
        quoted = json.dumps(said.symbols[0], ensure_ascii=False)
        formulas = own.model_dump(include={"formula", "mirror", "ending", "mirror_ending"})
        return own.but(**{key: f and f"symbol({quoted}, {f})" for key, f in formulas.items()})

    def _from_entry(self, entry: Condition) -> Condition | None:
        """What "otherwise" or "the opposite" stands for."""
        own: Condition | None = negated(entry)
        if self.is_mirror and (entry.ending or " and " not in entry.formula):
            own = entry.mirrored()
        elif entry.ending:
            own = Condition(formula=entry.ending, mirror=entry.mirror_ending)
        self.wish.notes += [f"The opposite of the entry is {own.formula}."] if own else []
        return own


@dataclass(eq=False)
class Clause:
    verb: Wish | None = None
    terms: list[Term] = field(default_factory=list)
    settings: list[Wish] = field(default_factory=list)
    """Those that stand beside the verb, such as "after 5 days"."""
    is_verb_last: bool = False

    @property
    def action(self) -> str | None:
        return self.verb.said.action if self.verb and isinstance(self.verb.said, Verb) else None

    @property
    def is_negated(self) -> bool:
        return bool(self.verb and isinstance(self.verb.said, Verb) and self.verb.said.is_negated)

    @property
    def opens(self) -> bool:
        """Whether its verb names a side to enter."""
        return self.action in ("buy", "long", "short") and not self.is_negated

    @property
    def tests(self) -> list[Test]:
        return [term.wish.said for term in self.terms if isinstance(term.wish.said, Test)]

    @property
    def is_reverse(self) -> bool:
        return len(self.tests) < len(self.terms)

    @property
    def is_named(self) -> bool:
        return any(test.is_named for test in self.tests)

    @property
    def wishes(self) -> list[Wish]:
        return [*([self.verb] if self.verb else []), *(term.wish for term in self.terms)]

    def rule(
        self, traded: Sequence[str], entry: Rule | None, *, on_the_day: bool
    ) -> list[Condition]:
        """`and` binds tighter than `or`. A comma, or no word at all, binds loosest.

        `entry` is what "otherwise" refers to. With `on_the_day`, dates alone are those of the fill.
        """
        on_the_day = on_the_day and all(test.ahead for test in self.tests)
        groups: list[list[list[Condition]]] = []
        is_excepting = False
        for term in self.terms:
            if (condition := term.condition(traded, entry, on_the_day)) is None:
                return []
            if is_excepting and "OR" in term.after:  # "unless A or B"
                is_own = isinstance(term.wish.said, Test) and term.wish.said.is_negated
                groups[-1][-1].append(condition if is_own else negated(condition))
                continue
            is_excepting = isinstance(term.wish.said, Test) and term.wish.said.is_negated
            if groups and "OR" in term.after:
                groups[-1].append([condition])
            elif groups and "AND" in term.after and not term.after & {"COMMA", "ONLY"}:
                groups[-1][-1].append(condition)
            else:
                groups.append([[condition]])
        rule: list[Condition] = []
        for group in groups:
            rule += group[0] if len(group) == 1 else [any_of([all_of(own) for own in group])]
        if len(self.terms) > 2 and any("OR" in term.after for term in self.terms):
            self.terms[0].wish.notes.append(f"The conditions are read as {all_of(rule).formula}.")
        return rule


def clauses_of(wishes: Sequence[Wish]) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in _split(wishes, ("FULL_STOP",)):
        parts = [clause for part in _split(sentence, _PAUSES) for clause in _within(part)]
        clauses += _joined(parts)
    return [part for clause in clauses for part in _until(clause)]


def _split(wishes: Sequence[Wish], kinds: Sequence[str]) -> Iterator[list[Wish]]:
    part: list[Wish] = []
    for wish in wishes:
        if isinstance(wish.said, Glue) and wish.said.kind in kinds and part:
            yield part
            part = []
        part.append(wish)
    yield part


def _within(wishes: Sequence[Wish]) -> list[Clause]:
    """The clauses of some words that have no comma among them."""
    clauses, glue = [Clause()], set[str]()
    for wish in wishes:
        said, last = wish.said, clauses[-1]
        if isinstance(said, Glue):
            glue.add("COMMA" if said.kind in _PAUSES else said.kind)
            continue
        if isinstance(said, Verb):
            if last.verb is None:
                last.verb, last.is_verb_last = wish, bool(last.terms or last.settings)
            elif last.is_verb_last and (late := _terms_after_verb(last)):
                # In "X buy Y sell", Y waits for the verb after it.
                last.terms = last.terms[: -len(late)]
                clauses.append(Clause(wish, late, is_verb_last=True))
            elif len(last.terms) > 1 and isinstance(last.terms[-1].wish.said, Reverse):
                clauses.append(Clause(wish, [last.terms.pop()]))  # "long if X else short"
            else:
                clauses.append(Clause(wish))
        elif isinstance(said, Test | Reverse):
            last.terms.append(Term(wish, frozenset(glue)))
        elif isinstance(said, Setting):
            last.settings.append(wish)
        glue = set() if isinstance(said, Test | Reverse) else glue - {"OR", "AND"}
        glue &= {"ONLY"} if isinstance(said, Verb) else glue  # "only trade long above the average"
    return [clause for clause in clauses if clause.verb or clause.terms or clause.settings]


def _terms_after_verb(clause: Clause) -> list[Term]:
    return [term for term in clause.terms if clause.verb and term.wish.start > clause.verb.start]


def _joined(parts: list[Clause]) -> list[Clause]:
    """Give the conditions that stand between commas to the verb before them, or to the next."""
    clauses: list[Clause] = []
    for position, part in enumerate(parts):
        later = next((own for own in parts[position + 1 :] if own.verb), None)
        earlier = next((own for own in reversed(clauses) if own.verb), None)
        if part.verb:
            clauses.append(part)
        elif not part.terms:
            if owner := earlier or later:
                owner.settings += part.settings
        elif later and _leads_to(part, earlier, later):
            later.terms = sorted([*part.terms, *later.terms], key=lambda term: term.wish.start)
            later.settings += part.settings
            later.is_verb_last = True
        elif earlier and _continues(part, earlier):
            earlier.terms += part.terms
            earlier.settings += part.settings
        else:
            clauses.append(part)
    return clauses


def _leads_to(part: Clause, earlier: Clause | None, later: Clause) -> bool:
    """Whether some conditions belong to the verb after them."""
    is_bare = not later.terms and not (later.settings and later.action in EXITS)
    is_joined = later.is_verb_last and bool(later.terms and later.terms[0].after & {"AND", "OR"})
    if later.is_negated:
        return is_bare and "WHEN" in part.terms[0].after
    if earlier is None:
        return is_bare or is_joined or later.action not in EXITS
    if not earlier.terms and not earlier.settings:
        return False
    is_open = is_bare or (later.is_verb_last and bool(later.terms))
    if isinstance(part.terms[0].wish.said, Reverse) or earlier.is_verb_last:
        return is_open
    return is_open and not part.terms[0].after & {"AND", "OR", "ONLY"}


def _continues(part: Clause, earlier: Clause) -> bool:
    if earlier.action not in EXITS or not (earlier.terms or earlier.settings):
        return True
    first = part.terms[0]
    return bool(first.after & {"AND", "OR"}) and "ONLY" not in first.after


def _until(clause: Clause) -> list[Clause]:
    """ "Hold until X" is an exit, though it has no such verb."""
    cut = next((i for i, term in enumerate(clause.terms) if "UNTIL" in term.after), None)
    if cut is None or clause.action in EXITS:
        return [clause]
    clause.terms, ending = clause.terms[:cut], clause.terms[cut:]
    start = ending[0].wish.start
    return [clause, Clause(Wish(start, start, Verb("exit")), ending)]
