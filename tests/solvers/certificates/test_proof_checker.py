"""The compiled checker against plain unit propagation."""

import subprocess
import sys
from random import Random

import pytest

from seatwise.solvers.certificates.proof_checker.checker import fault_in_proof

pytestmark = pytest.mark.kernels


def is_implied(lemma, clauses):
    true = {-literal for literal in lemma}
    while not any(-literal in true for literal in true):
        unsettled = [{x for x in clause if -x not in true} for clause in clauses if not true & set(clause)]
        if set() in unsettled:
            return True
        if not (units := {x for clause in unsettled if len(clause) == 1 for x in clause}):
            return False
        true |= units
    return True


def random_clause(rng, variables, size):
    return [rng.choice((1, -1)) * rng.randint(1, variables) for _ in range(size)]  # with repeats and tautologies


def text(clauses, prefix=""):
    return "".join(prefix + " ".join(map(str, [*clause, 0])) + "\n" for clause in clauses).encode()


def test_it_stops_at_exactly_the_first_line_that_does_not_follow():
    outcomes = set()
    for seed in range(300):
        rng = Random(seed)
        n = rng.randint(3, 9)
        formula = [random_clause(rng, n, rng.choice((2, 3, 3, 3, 4))) for _ in range(rng.randint(3 * n, 7 * n))]
        proof, expected = [], "it ends before the empty clause"
        for _ in range(60):
            lemma = random_clause(rng, n, rng.randint(0, 4))
            if is_implied(lemma, formula + proof):
                proof.append(lemma)
                if not lemma:
                    expected = None
                    break
            elif rng.random() < 0.02:
                proof.append(lemma)
                expected = f"line {len(proof)} does not follow from the formula and the lines before it"
                break
        cut = rng.randint(0, len(proof))
        assert fault_in_proof(n, [text(formula)], filter(None, [text(proof[:cut]), text(proof[cut:])])) == expected, (
            seed
        )
        outcomes.add(expected and expected[:4])
    assert outcomes == {None, "line", "it e"}


def test_deletions_lose_nothing_that_is_kept_and_add_nothing():
    for seed in range(100):
        rng = Random(seed)
        ever = [random_clause(rng, 8, rng.randint(2, 4)) for _ in range(45)]
        formula, kept, proof = list(ever), list(ever), b""
        for _ in range(60):
            lemma = random_clause(rng, 8, rng.randint(2, 5))
            if kept and rng.random() < 0.3:
                gone = kept.pop(rng.randrange(len(kept)))
                proof += text([rng.sample(gone, len(gone))], "d ")
            elif is_implied(lemma, kept):
                kept.append(lemma)
                ever.append(lemma)
                proof += text([lemma])
        assert fault_in_proof(8, [text(formula)], [proof]) == "it ends before the empty clause", seed
        if not is_implied(wrong := random_clause(rng, 8, 1), ever):
            assert "does not follow" in fault_in_proof(8, [text(formula)], [proof + text([wrong])]), seed


@pytest.mark.parametrize("line", ["1 2", "3 0", "1 0 2 0", "x 0", "- 0", "", "1" * 40 + " 0", "d", "1\t0"])
def test_a_line_that_is_no_clause(line):
    fault = fault_in_proof(2, [b"1 2 0\n"], [b"2 1 0\n" + line.encode() + b"\n"])
    assert fault == "line 2 is not a clause over the formula's variables"


def test_verifying_imports_no_solver(tmp_path):
    import seatwise as sw

    sw.certify(sw.Queens(n=3), tmp_path / "proof.zip")
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['pysat', 'pysolvers', 'ortools', 'constraint']));"
        "import seatwise as sw; assert sw.verify(sw.Queens(n=3), 'proof.zip').ok;"
        "assert 'seatwise.solvers.search.kernel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
