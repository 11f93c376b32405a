"""Checkpoints: resuming after any fault, refusing what cannot be trusted, and the audit."""

import random
import subprocess
import sys
import time

import pytest
from fake_clocks import charge_for_slices, fake_clock
from oracles import brute_force, random_seating

import seatwise as sw
from seatwise.solvers.count import checkpoint
from seatwise.solvers.counting import bitboard
from seatwise.solvers.counting.bitboard.job import SplitBoard
from seatwise.solvers.counting.job import Job

TWELVE = sw.Queens(n=12)


@pytest.fixture
def clock():
    with fake_clock() as fake:
        yield fake


@pytest.fixture
def path(tmp_path):
    return tmp_path / "count.checkpoint"


@pytest.fixture
def whole(path):
    """The bytes of the finished checkpoint of twelve queens, which is at `path`."""
    assert sw.count(TWELVE, checkpoint=path).count == 14200
    return path.read_bytes()


def refused(path, words, problem=TWELVE, **options):
    before = path.read_bytes()
    with pytest.raises(sw.InputError, match=words) as caught:
        sw.count(problem, checkpoint=path, **options)
    assert caught.value.file == str(path)
    assert path.read_bytes() == before


def in_process(code, path):
    return subprocess.Popen(
        [sys.executable, "-c", f"import sys, seatwise as sw\npath = sys.argv[1]\n{code}", path],
        stdout=subprocess.PIPE,
        text=True,
    )


def forge(path, change):
    """Rewrite the counts with good checksums, as a worker with faulty memory would have had them written."""
    contents = checkpoint.read(path)
    path.unlink()
    with checkpoint.opened(path, contents.header) as file:
        file.record([(piece, change(count)) for piece, count in contents.counts.items()])


def test_recorded_pieces_are_not_counted_again(path, whole, monkeypatch):
    monkeypatch.setattr(SplitBoard, "count", None)
    result = sw.count(TWELVE, checkpoint=path)
    assert (result.count, result.exact) == (14200, True)
    assert path.read_bytes() == whole


def test_a_run_cut_off_at_any_byte_resumes(path, whole):
    header = whole.index(b"\n") + 1
    for length in [0, *range(header, header + 45), len(whole) - 1]:
        path.write_bytes(whole[:length])
        assert sw.count(TWELVE, checkpoint=path, workers=1 + length % 3).count == 14200
        assert sorted(path.read_bytes().splitlines()) == sorted(whole.splitlines())


def test_a_line_that_is_there_twice_counts_once(path, whole):
    path.write_bytes(whole + whole.split(b"\n", 1)[1])
    assert sw.count(TWELVE, checkpoint=path).count == 14200


def test_two_counts_for_one_piece_are_damage(path, whole):
    forge(path, lambda count: count + 1)
    path.write_bytes(whole + path.read_bytes().splitlines(keepends=True)[1])
    refused(path, "damaged")


def test_any_changed_byte_is_refused(path, whole):
    rng = random.Random(0)
    for at in rng.sample(range(len(whole) - 1), 150):
        other = rng.choice([byte for byte in b"0123456789 \n\0x\xff" if byte != whole[at]])
        path.write_bytes(whole[:at] + bytes([other]) + whole[at + 1 :])
        refused(path, "damaged|format")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole: b"kind: queens\nn: 12\n", "is not a checkpoint"),
        (lambda whole: whole + b"garbage", "line .*damaged"),
        (lambda whole: whole[:40], "line 1.*damaged"),
        (lambda whole: whole.replace(b"checkpoint 3", b"checkpoint 4"), "format 3, not 4"),
        (lambda whole: whole.replace(b"checkpoint 3", b"checkpoint 2"), "line 1.*damaged"),
    ],
)
def test_other_files_are_refused(path, whole, spoil, words):
    path.write_bytes(spoil(whole))
    refused(path, words)


def test_another_problem_or_split_is_refused(path, whole):
    path.write_bytes(whole[:-3])
    refused(path, "another problem", sw.Queens(n=13))
    refused(path, "another problem", sw.Queens(board=["#" + "." * 11] + ["." * 12] * 11))
    refused(path, "split in another way", backend=sw.backend("backtracker", symmetry=False))
    refused(path, "split in another way", backend="python-constraint")


def test_the_backends_options_are_recorded(path, clock):
    six, middle_first = sw.Queens(n=6), sw.backend("backtracker", order=[3], propagate=False)
    assert sw.count(six, backend=middle_first, checkpoint=path).count == 4
    refused(path, '"propagate": false', six, backend=sw.backend("backtracker", order=[]))
    assert sw.cross_check(six, checkpoint=path, backends=["python-constraint"]).status == "agree"


def test_bad_paths(tmp_path):
    for bad, words in [(tmp_path, "plain file"), (tmp_path / "no" / "x", "folder"), ("a\0", "plain"), (3, "name")]:
        with pytest.raises(sw.InputError, match=words):
            sw.count(TWELVE, checkpoint=bad)
    assert not list(tmp_path.iterdir())


def test_a_file_in_use_is_refused_until_its_run_is_killed(path):
    problem = sw.Queens(n=17)
    code = """if True:
        import time
        from seatwise.solvers.counting.bitboard.job import SplitBoard
        count = SplitBoard.count
        SplitBoard.count = lambda job, piece, run: count(job, piece, run) if piece < 50 else time.sleep(99)
        sw.count(sw.Queens(n=17), checkpoint=path)
    """
    with in_process(code, path) as process:
        try:
            while process.poll() is None and not (path.exists() and len(checkpoint.read(path).counts) == 50):
                time.sleep(0.05)
            refused(path, "in use", problem)
            (link := path.with_name("link")).symlink_to(path)
            refused(link, "in use", problem)
        finally:
            process.kill()
    result = sw.count(problem, checkpoint=path, workers=3)
    assert (result.count, result.exact) == (95815104, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_loses_nothing_that_was_recorded(path, whole):
    room = len(whole) - 100
    path.unlink()
    code = f"""if True:
        import resource
        sw.count(sw.Queens(n=12))
        resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
        try:
            sw.count(sw.Queens(n=12), checkpoint=path)
        except sw.InputError as error:
            print(error)
    """
    with in_process(code, path) as process:
        assert "cannot be written" in process.stdout.read()
    kept = path.read_bytes()
    assert len(kept) == room
    assert sw.count(TWELVE, checkpoint=path).count == 14200
    assert path.read_bytes().startswith(kept[: kept.rindex(b"\n")])


def test_a_time_limit_keeps_the_finished_pieces(path, clock, monkeypatch):
    charge_for_slices(monkeypatch, clock, SplitBoard)
    first = sw.count(sw.Queens(n=19), checkpoint=path, time_limit=30)
    recorded = sum(checkpoint.read(path).counts.values())
    assert not first.exact
    assert 0 < recorded <= first.count
    assert sw.count(sw.Queens(n=19), checkpoint=path, time_limit=0).count == recorded


def test_counts_of_any_length_are_kept(path, whole):
    forge(path, lambda count: 10**5000 + count)
    counts = checkpoint.read(path).counts
    assert sum(counts.values()) == len(counts) * 10**5000 + 14200


@pytest.mark.parametrize("backend", ["backtracker", "python-constraint"])
def test_any_problem_and_backend(tmp_path, backend):
    for seed in range(25):
        problem = random_seating(seed)
        for _ in "first", "again":
            result = sw.count(problem, backend=backend, checkpoint=tmp_path / str(seed))
            assert (result.count, result.exact) == (len(brute_force(problem)), True), seed


def test_up_to_symmetry(path, whole, clock):
    assert sw.count(TWELVE, checkpoint=path, up_to_symmetry=True).count == 1787
    path.unlink()
    assert sw.count(TWELVE, checkpoint=path, up_to_symmetry=True).count == 1787
    assert sw.cross_check(TWELVE, checkpoint=path, backends=["backtracker"]).status == "agree"


def test_an_audit_agrees_with_a_true_count(path, whole, clock, monkeypatch):
    monkeypatch.setattr("seatwise.solvers.cross_check.api.MOST_PARTS", 2)
    report = sw.cross_check(TWELVE, checkpoint=path, backends=["backtracker", "cpsat"], seed=1)
    assert (report.status, report.complete) == ("agree", False)
    assert {name for c in report.comparisons for name in c.answers} == set(report.backends)
    assert report.backends == ("the checkpoint", "backtracker search", "cpsat")
    assert sw.cross_check(TWELVE, checkpoint=path, backends=["backtracker"], time_limit=60).complete
    assert path.read_bytes() == whole


@pytest.mark.parametrize("change", [lambda count: count + 8, lambda count: count // 2])
def test_an_audit_finds_false_pieces(path, whole, change, clock):
    forge(path, change)
    report = sw.cross_check(TWELVE, checkpoint=path)
    assert report.status == "disagree"
    assert "for piece" in report.differences[0].message


def test_an_audit_of_nothing_is_inconclusive(path, whole):
    path.write_bytes(whole[: whole.index(b"\n") + 1])
    assert sw.cross_check(TWELVE, checkpoint=path).status == "inconclusive"
    with pytest.raises(sw.InputError, match="another problem"):
        sw.cross_check(sw.Queens(n=13), checkpoint=path)


def test_pieces_that_no_other_backend_can_count_are_recounted_by_their_own_method(path, monkeypatch, clock):
    problem, backends = sw.Queens(n=7), ["backtracker", "python-constraint"]
    monkeypatch.setattr(bitboard, "_WORTH_SPLITTING", 0)
    monkeypatch.setattr(SplitBoard, "parts", Job.parts)
    sw.count(problem, checkpoint=path)
    report = sw.cross_check(problem, checkpoint=path, backends=backends)
    assert (report.status, report.complete) == ("agree", False)
    assert any("backtracker again" in c.answers for c in report.comparisons)
    assert any(c.question == "solutions" for c in report.comparisons)
    forge(path, lambda count: count + 1)
    assert sw.cross_check(problem, checkpoint=path, backends=backends).status == "disagree"
