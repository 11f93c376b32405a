"""The queens puzzle and its variants."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.common.fields import WHOLE, Picture, as_texts
from seatwise.models.problem.base import Problem

Attack = Literal["diagonal", "wrapped", "king", "knight"]
FREE, BLOCKED, PLACED = ".#Q"


def _as_attacks(value: Any) -> tuple[str, ...]:
    attacks = as_texts(value)
    for number, attack in enumerate(attacks):
        if attack not in get_args(Attack):
            raise unknown("attack", attack, get_args(Attack), (number,))
    return tuple(dict.fromkeys(attacks))


class Queens(Problem):
    """One queen in each row and column of an n by n board, none attacking another."""

    kind: Literal["queens"] = "queens"
    n: Annotated[int, Field(ge=1, le=limits.QUEENS), WHOLE] = Field(
        default=0, description="The side of the board; may be left out when a picture gives it."
    )
    attacks: Annotated[tuple[Attack, ...], BeforeValidator(_as_attacks)] = ("diagonal",)
    board: Picture | None = Field(default=None, description=". free, # blocked, Q already placed")
    regions: Picture | None = Field(default=None, description="A character per region; one queen in each.")

    @field_validator("board", "regions")
    @classmethod
    def _close_up(cls, rows: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return rows and tuple("".join(row.split()) for row in rows)

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        n = self.n or len(self.board or self.regions or ())
        if not n:
            raise InputError("the size is missing; give `n`, `board` or `regions`")
        for key, rows in (("board", self.board), ("regions", self.regions)):
            if rows is not None and len(rows) != n:
                raise InputError(f"this has {len(rows)} rows, but the board's side is {n}; make them agree", (key,))
            for number, row in enumerate(rows or ()):
                if len(row) != n:
                    raise InputError(f"row {number + 1} has {len(row)} squares; give it {n}", (key, number))
                if key == "board" and (odd := row.strip(".#Q")):
                    cause = f"row {number + 1} holds {quote(odd[0])}; use . (free), # (blocked) or Q (placed)"
                    raise InputError(cause, (key, number))
        vars(self)["n"] = n
        return self

    @property
    def size(self) -> tuple[int, str]:
        return self.n, "queens"

    @cached_property
    def placed(self) -> tuple[tuple[int, int], ...]:
        """The row and column of each queen that the board already holds."""
        return self._squares(PLACED)

    @cached_property
    def blocked(self) -> tuple[tuple[int, int], ...]:
        return self._squares(BLOCKED)

    def _squares(self, mark: str) -> tuple[tuple[int, int], ...]:
        rows = enumerate(self.board or ())
        return tuple((r, c) for r, row in rows for c, square in enumerate(row) if square == mark)


def square_name(row: int, column: int) -> str:
    """A square as messages name it, counted from 0 like a solution."""
    return f"r{row}c{column}"
