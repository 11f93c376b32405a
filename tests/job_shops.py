"""Scheduling models for the tests of searches."""

import itertools

import seatwise as sw
from docs.gallery.job_shop import FT06
from seatwise import cp

JOBS = FT06.transpose(1, 2, 0).tolist()  # the machine and duration of each step; the least makespan is 55


def job_shop(scale):
    horizon = scale * sum(length for job in JOBS for _, length in job)
    end, constraints, steps = cp.variable("end", range(horizon + 1)), [], []
    for j, job in enumerate(JOBS):
        starts = [cp.variable(f"s{j}_{k}", range(horizon + 1)) for k in range(len(job))]
        for (machine, length), start, following in zip(job, starts, [*starts[1:], end], strict=True):
            constraints.append(start + scale * length <= following)
            steps.append((machine, scale * length, start))
    for i, ((machine, p, s), (other, q, t)) in enumerate(itertools.combinations(steps, 2)):
        if machine == other:
            later = cp.variable(f"later{i}", range(2))
            constraints += [s + p <= t + horizon * later, t + q + horizon * later <= s + horizon]
    return sw.Model(constraints=constraints, minimize=end)


def workshop(rng, tasks=6):
    """Optional tasks, a round trip and some arithmetic, so that one clause draws on many kinds of propagator."""
    start, length = cp.array("start", tasks, range(14)), cp.array("length", tasks, range(1, 5))
    following, done = cp.array("next", tasks, range(tasks)), cp.array("done", tasks, [0, 1])
    demands = [rng.randint(1, 3) for _ in range(tasks)]
    pairs = [pair for pair in itertools.product(range(1, 5), range(tasks)) if rng.random() < 0.6]
    constraints = [
        cp.cumulative(start, length, demands, 4, present=done),
        cp.no_overlap(start[:3], length[:3]),
        cp.circuit(following, optional=True),
        cp.all_different(start[2:]),
        cp.count(length, [1, 2], max=3),
        *((following[i] != i) == (done[i] == 1) for i in range(tasks)),
        *(cp.table([length[i], following[i]], pairs) for i in range(tasks)),
        *(cp.element(start, following[i]) != start[i] + rng.randint(1, 3) for i in range(tasks)),
    ]
    worth = sum(rng.randint(1, 4) * length[i] * done[i] for i in range(tasks))
    return sw.Model(constraints=constraints, maximize=worth - 2 * cp.max(start + length))
