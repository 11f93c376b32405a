"""The editor's Python half, which makes every move. A transport hands it gestures, and carries its replies back."""

import threading
from collections.abc import Callable, Iterator
from typing import Any

from seatwise.editor import questions
from seatwise.editor.changes import Change, with_companions
from seatwise.editor.documents import Documents
from seatwise.editor.draft import Draft, Refusal, SeatingDraft
from seatwise.editor.gestures import Gesture, changed, moved
from seatwise.editor.printing import printed
from seatwise.editor.questions import Answer, Mend, Question, Respelling
from seatwise.editor.searches import Outcome, Search, require_sound
from seatwise.editor.view import Painter
from seatwise.models.common.errors import InputError
from seatwise.models.common.garbage import uncollected
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.pictures import formats
from seatwise.pictures.markup import join, printable
from seatwise.pictures.sheet import Section, Sheet
from seatwise.solvers.prechecks import simple_reason
from seatwise.solvers.runtime.answers import BackendError
from seatwise.solvers.runtime.run import Run

DISK = "disk"  # in place of a tab, as the author of a change
SHORT_WAIT = 0.3  # seconds in which a search may end without the page hearing of it
STOPPING = 3.0  # seconds that a stopped search gets to hand in its best


class Editor:
    def __init__(
        self, problem: Problem | FileName, solution: Any, save_to: FileName | None, time_limit: float | None
    ) -> None:
        Run(time_limit)  # refuses a bad limit now, and not at the first press
        self._documents, self._time_limit = Documents(problem, solution, save_to), time_limit
        self._lock = threading.Lock()
        self._turn = self._version = 0  # these count the views, and the changes to the plan or the problem
        self._latest: dict[str, int] = {}  # by tab, the last version that it made
        self._author = self._message = ""
        self._advice: Sheet | None = None  # of a hint, until the next gesture
        self._search: tuple[Search, Gesture] | None = None
        self._painter: Painter | None = None
        self._diagnosis: Search | None = None  # a quiet search for why the problem has no solution
        self._is_diagnosed = self._plan_has_changed = False
        self._impossible: Question | None = None
        self._meet_problem()

    @property
    def draft(self) -> Draft:
        return self._documents.draft

    def answer(self, message: object) -> dict[str, Any]:
        """The reply has a `view` unless the page has it already, and a `refusal` if the gesture came to nothing."""
        gesture, reply = Gesture._parse(message), dict[str, Any]()
        with self._lock, uncollected():
            self._catch_up()
            try:
                if gesture.action == "print":
                    reply["file"] = printed(self.draft, gesture.target or "", bool(gesture.fields.get("sheet")))
                elif gesture.action == "details":
                    reply |= self._painter.details() if self._painter else {}
                elif gesture.action != "look":
                    self._require_turn(gesture)
                    self._as(gesture.tab, lambda: self._act(gesture))
                else:
                    self._diagnose()
            except (Refusal, InputError) as refusal:
                reply["refusal"] = printable(questions.in_words(refusal))
                self._say(reply["refusal"], gesture.tab)
            if gesture.turn != self._turn:
                reply["view"] = self.view(gesture.round)
            progress = self._search[0].progress if self._search else ""
            return reply | {"progress": progress, "isPending": bool(self._search or self._diagnosis)}

    def view(self, wanted: str = "") -> dict[str, Any]:
        """Of that round, if there are any."""
        documents, draft, shown = self._documents, self._documents.state.draft, self._round(wanted)
        notices = [Section(heading, [("", it) for it in lines]) for heading, lines in documents.notices.items()]
        view = self._painter.view(draft, shown, self._advice) if draft and self._painter else {}
        return view | {
            "turn": self._turn,
            "version": self._version,
            "author": self._author,
            "round": shown,
            "title": printable(self._title()),
            "status": draft.verdict.status if draft else "unread",
            "message": printable(self._message),
            "questions": [_asked(question) for question in self._questions(shown)],
            "notices": str(join(formats.lists(Sheet("", sections=notices), 3))),
            "saving": [documents.saving[0], printable(documents.saving[1])],
            "problemFile": printable(documents.problem_file.path.name) if documents.problem_file else None,
            "isSearching": self._search is not None,
            "undo": bool(documents.past),
            "redo": bool(documents.undone),
        }

    def _title(self) -> str:
        draft, file = self._documents.state.draft, self._documents.problem_file
        title = draft.problem.print.title if draft and isinstance(draft.problem, Seating) else None
        return title or (file.path.stem if file else "")

    def _round(self, wanted: str) -> str:
        draft = self._documents.state.draft
        rounds = draft.problem.rounds if draft and isinstance(draft.problem, Seating) else ()
        return wanted if wanted in rounds else next(iter(rounds), "")

    def _require_turn(self, gesture: Gesture) -> None:
        """A gesture means what the user saw. It may follow others of its own tab, whose views are on their way."""
        if gesture.action == "stop":
            return
        if self._search:
            raise Refusal("A search is running. Wait for it, or press Stop.")
        seen = self._version if gesture.version is None else gesture.version
        if others := [tab for tab, version in self._latest.items() if tab != gesture.tab and version > seen]:
            where = "on disk" if others == [DISK] else "in another tab"
            raise Refusal(f"Nothing was done, as something has just changed {where}. Look, and do it again.")

    def _as(self, author: str, work: Callable[[], str | None]) -> None:
        """Do work that may change the plan or the problem. It returns what to say, if there is any news."""
        before, advice = self._documents.state, self._advice
        self._advice = None
        if (message := work()) is None:
            self._advice = advice
            return
        if self._documents.state is not before:
            self._latest[author] = self._version = self._version + 1
            self._meet_problem()
        elif self._documents.saving[0] == "failed":
            self._documents.save_plan()
        self._say(message, author)

    def _say(self, message: str, author: str) -> None:
        self._message, self._author, self._turn = message, author, self._turn + 1

    def _catch_up(self) -> None:
        """With what has happened since the last gesture: searches that have ended, and files that have changed."""
        if self._search and self._search[0].has_ended():
            self._as(self._search[1].tab, self._collect)
        if not self._search:
            self._as(DISK, self._documents.follow_the_disk)
        if self._diagnosis and self._diagnosis.has_ended():
            diagnosis, self._diagnosis = self._diagnosis, None
            if self._learn(_outcome(diagnosis)):
                self._turn += 1
        file = self._documents.plan_file
        if self._plan_has_changed != (has_changed := bool(file and file.has_changed)):
            self._plan_has_changed, self._turn = has_changed, self._turn + 1

    def _act(self, gesture: Gesture) -> str:
        documents, before = self._documents, self._documents.state.draft
        match gesture.action:
            case "undo" | "redo":
                (documents.undo if gesture.action == "undo" else documents.redo)()
                after = documents.state.draft
                if before and after and before.problem is after.problem:
                    return after.outcome(before)
                return "The change is undone." if gesture.action == "undo" else "The change is made again."
            case "answer":
                return self._take(self._answer_to(gesture), gesture)
            case "move" | "remove" | "pin" | "clear":
                shown = self._round(gesture.round)
                return self._keep(self.draft.in_round(shown, lambda own: moved(own, gesture)), gesture)
            case "hint" | "complete" | "rearrange" | "mend":
                return self._start(gesture)
            case "stop":
                return self._stop()
        return self._change(gesture)

    def _keep(self, draft: Draft, gesture: Gesture) -> str:
        before = self.draft
        lost = len(before.held) - len(draft.held)  # removing most guests at once is as good as Clear
        is_given_up = gesture.action in ("clear", "rearrange") or lost > max(1, len(draft.held))
        self._documents.keep(draft, is_given_up=is_given_up and bool(before.held))
        return draft.outcome(before)

    def _answer_to(self, gesture: Gesture) -> Answer:
        for question in self._questions(self._round(gesture.round)):
            for label, answer in question.answers.items():
                if (printable(question.title + question.text), printable(label)) == (gesture.source, gesture.target):
                    return answer
        raise Refusal("That question is settled already.")

    def _take(self, answer: Answer, gesture: Gesture) -> str:
        before = self._documents.state.draft
        match answer:
            case Change():
                self._documents.change(answer)
                return f"{answer.words} {self.draft.losses(before) if before else ''}".strip()
            case Draft():
                return self._keep(answer, gesture)
            case Respelling(old, new):
                assert isinstance(before, SeatingDraft)
                return self._keep(before.refitted(before.problem, {}, with_companions(old, new), []), gesture)
            case Mend(after):
                return self._start(gesture.replace(action="mend", target=after))
        self._documents.open_saved_plan()
        self._plan_has_changed = False
        return "This is the plan from the file. Undo brings yours back."

    def _change(self, gesture: Gesture) -> str:
        draft, shown, file = self.draft, self._round(gesture.round), self._documents.problem_file
        if not isinstance(draft, SeatingDraft) or self._painter is None:
            raise Refusal("A board has no rules, guests or tables to change.")
        if self._documents.state.fault:
            raise Refusal("Settle the question above first.")
        try:
            return self._take(changed(draft, shown, self._painter.room(shown).chart, gesture), gesture)
        except InputError as fault:
            if gesture.action not in ("table", "remove table", "shift table"):
                raise
            raise Refusal(questions.on_tables(fault, draft.problem, file.path.name if file else None)) from None

    def _start(self, gesture: Gesture) -> str:
        draft = self.draft
        if self._impossible:
            raise Refusal("No plan can meet every rule. The reason is above; change a rule, a table or who comes.")
        if gesture.action in ("complete", "rearrange"):
            draft = require_sound(draft if gesture.action == "complete" else draft.cleared())
        works: dict[str, Callable[[Search], Outcome]] = {
            "hint": lambda search: search.hint(draft),
            "mend": lambda search: search.mend(draft, gesture.target),
        }
        self._end_diagnosis()
        self._search = (
            Search(self._time_limit, works.get(gesture.action, lambda search: search.complete(draft))),
            gesture,
        )
        return self._collect() if self._search[0].has_ended(SHORT_WAIT) else ""

    def _stop(self) -> str:
        if self._search is None:
            return self._message
        self._search[0].stop()
        if self._search[0].has_ended(STOPPING):
            return self._collect()
        self._search = None  # it still waits for a kernel, and has nothing
        return "Stopped before a plan was found."

    def _collect(self) -> str:
        assert self._search
        (search, gesture), self._search = self._search, None
        self._learn(outcome := _outcome(search))
        self._advice = outcome.advice
        if outcome.draft:
            self._keep(outcome.draft, gesture)
        return outcome.message

    def _meet_problem(self) -> None:
        """Forget what was known of another problem."""
        draft = self._documents.state.draft
        if draft is None or (self._painter and self._painter.problem is draft.problem):
            return
        self._end_diagnosis()
        self._painter, self._is_diagnosed = Painter(draft.problem, self._documents.data, self._documents.folder), False
        reason = None if draft.verdict.ok and draft.verdict.complete else simple_reason(draft.problem)
        self._impossible = questions.on_impossible(draft.problem, reason, ()) if reason else None

    def _diagnose(self) -> None:
        """Once for each problem, and only when a page is there to show the answer."""
        draft = self._documents.state.draft
        if draft and not (self._is_diagnosed or self._search or draft.verdict.status == "valid"):
            self._is_diagnosed = True
            self._diagnosis = Search(self._time_limit, lambda search: search.explain(draft), workers=1)

    def _end_diagnosis(self) -> None:
        if self._diagnosis:
            self._diagnosis.stop()
        self._diagnosis = None

    def _learn(self, outcome: Outcome) -> bool:
        if (found := outcome.explanation) is not None:
            self._impossible = questions.on_impossible(found.problem, found.reason, found.rules)
        return found is not None

    def _questions(self, shown: str) -> Iterator[Question]:
        state, file = self._documents.state, self._documents.plan_file
        if state.fault or not state.draft:
            yield from questions.on_fault(state.fault) if state.fault else ()
            return
        if file and file.has_changed:
            yield questions.on_saved_plan(file.name)
        yield from questions.on_strays(state.draft)
        if self._impossible:
            yield self._impossible
        elif state.draft.verdict.status == "broken":
            yield questions.on_broken(state.draft, shown)


def _outcome(search: Search) -> Outcome:
    try:
        return search.outcome()
    except (InputError, BackendError) as error:
        return Outcome(questions.in_words(error))


def _asked(question: Question) -> dict[str, Any]:
    return {
        "key": printable(question.title + question.text),
        "title": printable(question.title),
        "text": "\n".join(map(printable, question.text.splitlines())),
        "answers": list(map(printable, question.answers)),
        "isAlarming": question.is_alarming,
    }
