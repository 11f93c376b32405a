"""Whatever comes in, only InputError may come out."""

import copy
import io
import math
import random
import shutil
import zipfile
from contextlib import suppress

import pytest
from garbling import EFFORT, garbled
from oracles import STORED, random_model, random_queens, random_seating

import seatwise as sw

ODDITIES = [
    *(None, True, 0, -1, 2, 1.5, 10**30, 10**5000, math.nan, math.inf, b"x", b"\xff", object(), 1j),
    *("", " ", "x", "G0", "A1", "x0", "r1", "name", "\0", "\ud800", "9" * 5000, "affinity", "table"),
    *([], [[]], [None], [1, 2], [["a", "b"]], [[0, 1, 2]], [{}], {1}, range(3)),
    *({}, {"": ""}, {1: 2}, {None: 1}, {"name": []}, {"within": 0}, {"min": 3}, {"file": "."}, {"row": []}),
]


def garbled_inside(data, rng):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as archive:
        victim = rng.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 9])
        for part in source.namelist():
            archive.writestr(part, garbled(source.read(part), rng) if part == victim else source.read(part))
    return packed.getvalue()


def mutated(data, rng):
    """With one value replaced, or one key dropped, renamed or added."""
    if not isinstance(data, dict | list) or not data or rng.random() < 0.1:
        return rng.choice(ODDITIES)
    data = copy.copy(data)
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if rng.random() < 0.85:
        data[key] = mutated(data[key], rng)
    elif isinstance(data, dict) and rng.random() < 0.7:
        data[rng.choice(["", None, 1, "self", "weight", "name", "via", "total", "max", "model_config"])] = data.pop(key)
    else:
        del data[key]
    return data


@pytest.mark.filterwarnings("ignore:.*the encoding was guessed")
@pytest.mark.parametrize("name", sorted(path.name for path in STORED.iterdir() if path.is_file()))
def test_garbled_files(tmp_path, name):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    classroom, path = sw.load(STORED / "classroom.yaml"), tmp_path / name
    original, refused = path.read_bytes(), 0
    for seed in range(EFFORT * (30 if name.endswith("xlsx") else 100)):
        rng = random.Random(seed)
        path.write_bytes((garbled_inside if name.endswith("xlsx") and seed % 4 else garbled)(original, rng))
        try:
            if "solution" in name:
                problem = [classroom, classroom, random_queens(0), random_model(0)][seed % 4]
                sw.check(problem, sw.load_solution(problem, path))
            else:
                sw.load(tmp_path / "classroom.yaml" if name.endswith("csv") else path)
        except sw.InputError as error:
            refused += 1
            assert error.file or "solution" in name
    assert refused


@pytest.mark.parametrize("make", [random_queens, random_seating, random_model])
def test_mutated_problems_and_solutions(make):
    accepted = 0
    for seed in range(60 * EFFORT):
        rng = random.Random(seed)
        problem = make(seed) if make is random_queens else make(seed, scored=True)
        if make is random_queens:
            solution = list(range(problem.n))
        elif make is random_seating:
            solution = dict(zip(problem.room.seats, problem.roster.names, strict=False))
        else:
            solution = dict.fromkeys(problem.position, 1)
        for _ in range(20):
            with suppress(sw.InputError):
                changed = sw.parse(mutated(problem.to_dict(), rng))
                accepted += 1
                sw.check(changed, solution)
                changed.to_dict()
            with suppress(sw.InputError):
                sw.check(problem, mutated(solution, rng), partial=rng.random() < 0.5)
    assert accepted
