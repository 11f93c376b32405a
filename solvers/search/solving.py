"""One solution, or ever better ones: workers that search in different ways, in rounds, and share what they find.

A round is an amount of work, not of time, so a seed gives the same answer on any machine.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from seatwise.models.common.garbage import uncollected
from seatwise.models.core import Model
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run, working_for_caller
from seatwise.solvers.search import arrays
from seatwise.solvers.search.engine import Engine, Reader
from seatwise.solvers.search.enumeration import searched_in
from seatwise.solvers.search.learner import Learner
from seatwise.solvers.search.packing import is_small, pack
from seatwise.solvers.search.posting import Posting, post
from seatwise.solvers.search.workers import DepthFirst, Techniques, Worker

MOST_THREADS = 8
ALONE = 8  # rounds before other threads join in; most searches end sooner
FEW_FAILURES = 10  # with fewer, the search is only long, and others would just repeat it


def solve(model: Model, run: Run, techniques: Techniques, order: Sequence[int] = ()) -> Iterator[Values]:
    run.nodes = run.failures = 0
    with uncollected():
        if (posting := post(model, run, is_exact=False)) is None:
            return
        running, read, best = _Workers(posting, run, techniques, searched_in(posting, order)), Reader(posting), None
    run.built()
    for workers in running.rounds():
        for worker in workers:
            if (found := worker.take_solution()) is None:
                continue
            (values,) = read(found[None])
            if model.gain is None:
                yield values
                return
            if best is None or model.gain.value(model.named(values)) > best:
                best = model.gain.value(model.named(values))
                running.improve(found, best - posting.gain_offset)
                yield values
        if any(worker.is_finished for worker in workers):
            run.bound = best
            return
        if model.gain is not None:
            bound = posting.gain_offset + min(worker.most_gain for worker in workers)
            run.bound = bound if best is None else max(best, bound)


class _Workers:
    def __init__(self, posting: Posting, run: Run, techniques: Techniques, order: Sequence[int]) -> None:
        self.posting, self.run, self.techniques = posting, run, techniques
        self.small = is_small(posting)
        self.network = pack(posting, order, self.small)
        self.workers: list[Worker] = []
        self._best: tuple[Ints, int] | None = None
        self._may_learn = techniques.learning and not order and not (self.small and _is_a_matching(posting))

    def rounds(self) -> Iterator[list[Worker]]:
        """Where nodes are cheap, a depth-first search goes first, and then takes turns with one that learns."""
        threads = min(self.run.workers, MOST_THREADS) if not len(self.network.order) else 1
        is_mixed = self._may_learn and (self.small or _is_a_permutation_puzzle(self.posting))
        self._join(learns=self._may_learn and not is_mixed)
        with ExitStack() as stack:
            each = map
            for number in range(2**62):
                if number == 1 and is_mixed:
                    self._join(learns=True)
                if number >= ALONE and each is map and threads > 1 and (self.run.failures or 0) >= FEW_FAILURES:
                    while len(self.workers) < threads:
                        self._join(learns=self._may_learn)
                    each = stack.enter_context(ThreadPoolExecutor(threads, initializer=working_for_caller())).map  # type: ignore[assignment]
                for worker in list(each(Worker.advance, self.workers)):
                    worker.engine.report()
                yield self.workers
                self._share_clauses()

    def improve(self, solution: Ints, gain: int) -> None:
        self._best = solution, gain
        for worker in self.workers:
            worker.hear_of(solution, gain)

    def _join(self, *, learns: bool) -> None:
        number, seed = len(self.workers), self.run.seed
        engine = Engine(
            self.posting,
            self.network,
            self.run,
            small=self.small and not learns,
            seed=(seed or 0) * MOST_THREADS + number,
        )
        rank = sum(isinstance(worker, Learner) == learns for worker in self.workers)
        self.workers.append(worker := (Learner if learns else DepthFirst)(engine, self.techniques, rank))
        if self._best:
            worker.hear_of(*self._best)

    def _share_clauses(self) -> None:
        learners = [worker for worker in self.workers if isinstance(worker, Learner)]
        for giver in learners:
            for taker in learners:
                if taker is not giver:
                    taker.inbox += giver.outbox
            giver.outbox.clear()


def _is_a_permutation_puzzle(posting: Posting) -> bool:
    """Sums and tables over a permutation, as in a magic square. Its clauses are long, so restarts often do better."""
    is_plain = posting.model.gain is None and not posting.clauses
    return is_plain and bool(posting.permutations) and not _is_a_matching(posting)


def _is_a_matching(posting: Posting) -> bool:
    """Nothing but all-different and binary tables, as on a ferry or a board. What is learnt there seldom applies."""
    return not posting.clauses and all(each.kind == arrays.PIGEONHOLE for each in posting.propagators)
