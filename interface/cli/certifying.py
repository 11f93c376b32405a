"""The commands for evidence: certify and verify."""

import sys

import seatwise as sw
from seatwise.cli.arguments import Commands, Options, command, given, printing_notes, problem_of
from seatwise.cli.replies import Exit, reply


def add_commands(commands: Commands) -> None:
    parser = command(commands, "certify", certify, "time_limit", "workers", "seed")
    parser.add_argument("--output", "-o", metavar="FILE", required=True, help="the .zip file to write")
    parser = command(commands, "verify", verify, "time_limit")
    parser.add_argument("certificate", help="a file that `certify` wrote")


def certify(options: Options) -> int:
    """Decide the problem, and write evidence that anyone can check."""
    problem = problem_of(options)
    if not options.output.lower().endswith(".zip"):  # which also keeps it off the problem's own files
        raise sw.InputError("end the name in .zip", file=options.output)
    with printing_notes(options):
        found = sw.certify(problem, options.output, **given(options, "time_limit", "workers", "seed"))
    is_written = found.status != "unknown"
    lines = [
        f"{found.status}: {found.evidence or found.reason}",
        *([found.reason] if is_written and found.reason else []),
    ]
    if found.score is not None:
        lines.append(f"Score: {found.score}")
    reply(options, found, [*lines, f"wrote {options.output}" if is_written else "nothing was written"])
    return Exit.YES if is_written else Exit.NO_ANSWER


def verify(options: Options) -> int:
    """Check a certificate against the problem, without searching."""
    try:
        found = sw.verify(problem_of(options), options.certificate, **given(options, "time_limit"))
    except sw.OutOfTime:
        print("The time ran out before the certificate was checked; allow more with --time-limit.", file=sys.stderr)
        return Exit.NO_ANSWER
    score = "" if found.score is None else f", with the score {found.score}"
    line = (
        f"verified as {found.claim}{score}: {found.evidence}"
        if found
        else f"refused: {options.certificate}: {found.reason}"
    )
    reply(options, found, [line])
    return Exit.YES if found else Exit.NO
