"""The manual's account of `auto`. Run this module to print it for docs/backends.md."""

from seatwise.solvers.solve.policy import POLICY, Policy


def account(p: Policy) -> str:
    return f"""\
To solve, `auto` gives the backtracker {p.first_try:g} s, and {p.search_per_guest * 1000:g} ms more for each guest. \
It skips that for a core Model, for more
than {p.provable} guests with a score or `partial`, and for more than {p.boundable} with a `together` rule. \
If that does not settle it:

| Problem | Goes to |
|---|---|
| Queens, or a core Model | The backtracker and CP-SAT in a race. \
For a Model CP-SAT starts {p.first_try:g} s late. If it needs over {p.many_booleans:,} Booleans, \
it starts {p.head_start_per_boolean * 1e6:g} s later for each million, and at most {p.longest_head_start:g} s |
| A seating with no score | `anneal` for {p.first_try:g} s and {p.anneal_per_guest * 1000:g} ms a guest, then that \
race. Past {p.searchable} guests, `anneal` takes the backtracker's place |
| A score or `partial`, up to {p.provable} guests | CP-SAT for up to {p.proof_share:.0%} of the time. If there is no \
proof, `anneal` gets the rest: at least {p.polish_per_guest:g} s a guest, but at most {p.polish_share:.0%} |
| `partial` with no score, up to {p.packable:,} guests | `anneal` and CP-SAT in a race |
| A score or `partial`, more guests | `anneal`. Up to {p.boundable} guests, CP-SAT looks for a bound beside it, or \
with one worker in the last {1 - p.anneal_share:.0%} of the time |

A seating with a score and without `partial` first gets [a quick plan and a bound](scores.md#bounds), in at \
most {p.bounds_share:.0%} of the
time, and {p.short_bounds:g} s up to {p.provable} guests; {p.quick_share:.0%} of that is for the plan. \
Up to {p.exhaustible} guests, the backtracker goes before that.
The search ends when a plan meets a bound.

With rounds, a guest counts once for each. Past {p.provable} of them and with no score, `anneal` and CP-SAT race from \
the start.
Choices first get a flow of least cost. If they are the whole score, the same two then race, for up to \
{p.packable:,} guests.

With no time limit it spends {p.patience:g} s on improving a score, or {p.patience_past_provable:g} s past \
{p.provable} guests. With `partial` and no score, it
first tries for {p.whole_first:g} s to place all of more than {p.provable} guests or queens. That try, the short one \
by `anneal` and the
backtracker's head start each take at most {p.try_share:.0%} of the time left. Up to {p.packable:,} guests, a short
race comes before even that try: {p.short_proof:g} s and {p.proof_per_guest * 1000:g} ms a guest, or at most \
{p.short_share:.0%} of the time, for `anneal` and CP-SAT to prove how
many fit.

Past {p.provable} seats, rows or variables, `repair` tries [short cuts](architecture.md#repair) \
before the whole problem.
With no time limit each gets {p.repair_step:g} s.

`auto` counts and lists with the backtracker, but lists with CP-SAT \
if blocks or quotas keep the backtracker from a first
solution for {p.first_listed:g} s.

While [kernels are compiling](install.md#compiling), CP-SAT stands in. It solves and lists up to \
{p.few_booleans:,} Booleans, solves up to
{p.provable} guests, and gets {p.stand_in:g} s to count or sample. Past that, `auto` may wait for the one kernel that \
it needs.
"""


if __name__ == "__main__":
    print(account(POLICY), end="")
