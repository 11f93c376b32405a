// Beside the room: what the checker says, and the rules, guests and tables to change.

const MOST_GUESTS = 200; // in the list at a time

class Panels {
  constructor(parent, editor) {
    this.editor = editor;
    this.box = element("aside", "sw-panels", parent);
    this.showTabs = tabs(this.box, "Panels", (name) => this.open(name));
    const body = element("div", "sw-panel", this.box, { attributes: { role: "tabpanel" } });
    this.checks = element("div", "", body);
    this.notices = element("div", "sw-notices", this.checks);
    this.lists = element("div", "sw-lists", this.checks);
    this.notes = element("details", "sw-notes", this.checks);
    this.own = element("div", "", body);
    this.name = "Checks";
    this.filter = "";
  }

  show(view, isNew) {
    fill(this.notices, view.notices);
    fill(this.lists, view.lists || "No rule is broken.");
    if (isNew) this.editor.details.then((reply) => this.drawNotes(reply?.notes ?? []));
    if (isNew || view.round !== this.round) this.open(this.name);
    this.round = view.round;
  }

  open(name) {
    const { board, newTable } = this.editor.panels;
    const names = ["Checks", ...(board ? [] : ["Rules", "Guests"]), ...(newTable ? ["Tables"] : [])];
    const focused = [...this.own.querySelectorAll("button")].indexOf(document.activeElement);
    this.name = names.includes(name) ? name : "Checks";
    this.showTabs(
      names.map((it) => [it, it]),
      this.name,
    );
    this.checks.hidden = this.name !== "Checks";
    this.own.replaceChildren();
    if (this.name === "Checks") return;
    this[`draw${this.name}`]();
    const { problemFile } = this.editor.view;
    const where = problemFile
      ? `Changes are saved to ${problemFile}.`
      : "Changes are not saved, as this problem has no file. Keep them with editor.problem.save(…).";
    element("p", "sw-muted", this.own, { textContent: where });
    this.own.querySelectorAll("button")[focused]?.focus();
  }

  drawNotes(notes) {
    this.notes.replaceChildren();
    this.notes.hidden = !notes.length;
    element("summary", "", this.notes, { textContent: `Notes on the guest list (${notes.length})` });
    for (const textContent of notes) element("p", "", this.notes, { textContent });
  }

  row(list, title, words, onclick) {
    const own = button(list, "", onclick, { className: "sw-row" });
    element("b", "", own, { textContent: title });
    element("span", "", own, { textContent: ` ${words}` });
  }

  drawRules() {
    const { editor, own } = this;
    button(own, "Add a rule", () => openNewRule(editor, editor.selectedNames), { className: "sw-wide" });
    editor.panels.rules.forEach(({ kind, words }, index) => {
      const title = `${index} · ${editor.panels.ruleForms[kind].title}`;
      this.row(own, title, words.replace(`${kind}: `, ""), () => openRule(editor, index));
    });
  }

  drawTables() {
    const { editor, own } = this;
    button(own, "Add a table", () => openTable(editor), { className: "sw-wide" });
    editor.panels.tables.forEach(({ name, words }, index) =>
      this.row(own, name, words, () => openTable(editor, index)),
    );
  }

  drawGuests() {
    const attributes = { "aria-label": "Filter the guests" };
    const input = element("input", "sw-wide", this.own, { placeholder: "Filter", value: this.filter, attributes });
    const list = element("div", "", this.own);
    input.oninput = () => {
      this.filter = input.value;
      const found = this.editor.panels.guests.filter(({ label }) => plain(label).includes(plain(this.filter.trim())));
      list.replaceChildren();
      for (const guest of found.slice(0, MOST_GUESTS)) this.drawGuest(element("div", "sw-guest", list), guest);
      if (found.length > MOST_GUESTS) element("p", "sw-muted", list, { textContent: "Filter to see the others." });
    };
    input.oninput();
  }

  drawGuest(row, { name, label, absent, misses, marked }) {
    const { round } = this.editor.view;
    const isAway = absent || misses.includes(round);
    const offer = (words, action, target) =>
      button(row, words, () => this.editor.send(action, { source: `guest:${name}`, target }), {
        name: `${label}: ${words}`,
      });
    element(isAway ? "s" : "span", "", row, { textContent: label });
    if (isAway && marked) offer("Comes after all", "present");
    else if (isAway) element("small", "sw-muted", row, { textContent: "not coming" });
    if (!isAway && round) offer("Misses this round", "absent", round);
    if (!isAway) offer("Absent", "absent");
  }
}
