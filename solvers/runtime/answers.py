"""What a search hands back: values, a refusal, or a failure."""

from collections.abc import Sequence

from seatwise.models.common.errors import InputError

Values = Sequence[int]  # one per variable of the model, helpers included, in its order


class Unsupported(InputError):
    """A backend cannot do what was asked."""


class TooWide(Unsupported):
    """A Model has more values than a backend that keeps each of them can hold."""


class BackendError(RuntimeError):
    """A backend failed, or gave an answer that the checker refused."""


class WrongAnswer(BackendError):
    """A backend gave a solution that the checker refused, or a bound that a checked solution beats."""
