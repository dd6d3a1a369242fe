"""Speculative decoding: guess a text's next tokens, so that one decoder pass can verify several.

Copy states its values in the plan's order, with much the same words around each attribute. So the
run's earlier texts are counted with their values taken out. A wrong guess only costs time.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

Spellings = Sequence[Sequence[int]]
NextTokenCounts = dict[Hashable, Counter[int]]  # what has followed each context
_MOST_CONTEXTS = 30_000
_LONGEST = 12
_STATED = -100  # a move is a token, or -1 - n for beginning the due value in its nth spelling


class _State(NamedTuple):
    due: int = 0  # the value that should come next
    rest: tuple[int, ...] = ()  # of a value that has begun
    moves: tuple[int, ...] = ()  # the last few


class Guesser:
    """Follows one text. `values` are in the plan's order, each with its attribute's name."""

    def __init__(
        self,
        counts: NextTokenCounts,
        values: Sequence[tuple[str, Spellings]],
        opening: Sequence[int],
    ) -> None:
        if len(counts) > _MOST_CONTEXTS:
            counts.clear()
        self._counts, self._values, self._state = counts, [*values, ("", ())], _State()
        self._firsts = {
            ids[0]: (at, n)
            for at, (_, spellings) in reversed(list(enumerate(values)))
            for n, ids in reversed(list(enumerate(spellings)))
        }
        for token in opening:
            self._state = self._after(self._state, token)[0]

    def _contexts(self, state: _State) -> list[Hashable]:
        """The most telling first."""
        name, before = self._values[state.due][0], self._values[state.due - 1][0]
        return [(name, before, state.moves), (name, state.moves[-2:]), state.moves[-2:]]

    def _after(self, state: _State, token: int) -> tuple[_State, int | None]:
        """The next state, and the move, unless the token only goes on with a value."""
        if state.rest[:1] == (token,):
            return state._replace(rest=state.rest[1:]), None
        own = [n for n, ids in enumerate(self._values[state.due][1]) if ids[0] == token]
        at, n = (state.due, own[0]) if own else self._firsts.get(token, (-1, 0))
        if at < state.due:
            return _State(state.due, (), (*state.moves[-3:], token)), token
        begun = _State(at + 1, tuple(self._values[at][1][n][1:]), (*state.moves[-3:], _STATED))
        return begun, -1 - n if own else None

    def learn(self, token: int) -> None:
        state = self._state
        self._state, move = self._after(state, token)
        if move is not None:
            for context in self._contexts(state):
                self._counts.setdefault(context, Counter())[move] += 1

    def _next(self, state: _State) -> tuple[int, float]:
        if state.rest:
            return state.rest[0], 0.98
        spellings = self._values[state.due][1]
        for trust, context in zip((1.0, 0.85, 0.7), self._contexts(state), strict=True):
            if counts := self._counts.get(context):
                move = max(counts, key=counts.__getitem__)
                if move >= -len(spellings):
                    token = move if move >= 0 else spellings[-1 - move][0]
                    return token, trust * counts[move] / (counts.total() + 0.3)
        return 0, 0.0

    def guess(self, least: float, most: int) -> list[int]:
        """Up to `most` tokens, while the chance that all are right stays above `least`."""
        state, chance, tokens = self._state, 1.0, list[int]()
        while len(tokens) < min(most, _LONGEST):
            token, likelihood = self._next(state)
            if (chance := chance * likelihood) <= least:
                break
            tokens.append(token)
            state = self._after(state, token)[0]
        return tokens
