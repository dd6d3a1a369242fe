"""Speculative decoding: draft a text's next tokens, so that one decoder pass can verify several.

Product copy states its values in the plan's order, with much the same words around each attribute.
So drafts come from n-gram counts over the run's earlier texts, with each value replaced by a
placeholder. Where there are no counts yet, they come from `Cues`. A wrong draft only costs time.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Spellings = Sequence[Sequence[int]]
NextTokenCounts = dict[Hashable, Counter[int]]  # what has followed each context
_MOST_CONTEXTS = 30_000
_LONGEST = 12
# A "move" is a token id, or -1 - n for starting the next expected value in its nth spelling. In a
# context, this placeholder stands for any value that was stated.
_STATED = -100
_LEAD_INS = "the The this these its Its by for from in of to with that which or"


@dataclass(frozen=True)
class Cues:
    """What holds for English copy in any voice, as token ids."""

    lead_ins: frozenset[int]  # words after which the next value usually begins
    full_stop: int  # follows the last value
    end: int

    @classmethod
    def of(cls, processor: Any) -> "Cues":
        lead_ins = frozenset(processor.text_tokens(word)[-1] for word in _LEAD_INS.split())
        return cls(lead_ins, processor.text_tokens("it.")[-1], processor.tokenizer.sep_token_id)


class _State(NamedTuple):
    due: int = 0  # index of the value that should come next
    rest: tuple[int, ...] = ()  # the remaining tokens of a partly written value
    moves: tuple[int, ...] = ()  # the last few moves, which are the n-gram context


class Guesser:
    """Drafts tokens for one text. `values` are (attribute name, spellings), in plan order."""

    def __init__(
        self,
        counts: NextTokenCounts,
        values: Sequence[tuple[str, Spellings]],
        opening: Sequence[int],
        cues: Cues,
    ) -> None:
        if len(counts) > _MOST_CONTEXTS:
            counts.clear()
        self._counts, self._values, self._state = counts, [*values, ("", ())], _State()
        self._cues = cues
        self._firsts = {
            ids[0]: (at, n)
            for at, (_, spellings) in reversed(list(enumerate(values)))
            for n, ids in reversed(list(enumerate(spellings)))
        }
        for token in opening:
            self._state = self._after(self._state, token)[0]

    def _contexts(self, state: _State) -> list[Hashable]:
        """The n-gram contexts to look up, in back-off order: the most specific first."""
        name, before = self._values[state.due][0], self._values[state.due - 1][0]
        return [(name, before, state.moves), (name, state.moves[-2:]), state.moves[-2:]]

    def _after(self, state: _State, token: int) -> tuple[_State, int | None]:
        """The state after `token`, and the move to count.

        The move is None if the token continues a value, or starts a later one than expected.
        """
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
        return self._by_cues(state)

    def _by_cues(self, state: _State) -> tuple[int, float]:
        cues, last, spellings = self._cues, state.moves[-1], self._values[state.due][1]
        if spellings:
            return spellings[0][0], 0.9 * (last in cues.lead_ins)
        return (cues.end, 0.95) if last == cues.full_stop else (cues.full_stop, 0.8)

    def guess(self, least: float, most: int) -> list[int]:
        """Up to `most` tokens, while the chance that all are right stays above `least`."""
        state, chance, tokens = self._state, 1.0, list[int]()
        while len(tokens) < min(most, _LONGEST):
            token, likelihood = self._next(state)
            # The end token is never read, as nothing follows it.
            if (chance := chance * likelihood) <= least or token == self._cues.end:
                break
            tokens.append(token)
            state = self._after(state, token)[0]
        return tokens
