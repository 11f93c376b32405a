// Python draws the picture and makes every move. This shows its views and reports gestures.
// A transport has `send`, which promises the reply; `silence`, the words for when none comes; and `idle`, if the page
// is to keep asking for news, the milliseconds between looks.

const PATIENCE = 6000; // milliseconds without a reply
const FOLLOWING = 250; // milliseconds between looks at a search
const HELP = {
  seating: "Drag, or click one place and then another. Shift-click selects several.",
  board: "Click an empty square to place a queen. Drag one to move it.",
};

class Editor {
  constructor(parent, transport) {
    Object.assign(this, {
      transport,
      tab: Math.random().toString(36).slice(2),
      found: [],
      panels: {},
      queue: Promise.resolve(),
    });
    const root = (this.root = element("div", "sw-editor tex2jax_ignore mathjax_ignore", parent, { tabIndex: -1 }));
    const top = element("header", "sw-top", root);
    this.title = element("h1", "", top);
    this.heading = element("div", "sw-heading", top);
    this.saving = element("div", "sw-saving", top);
    this.drawTools(element("div", "sw-tools", root, { attributes: { role: "toolbar" } }));
    const line = element("div", "sw-line", root);
    this.message = element("div", "sw-message", line, { attributes: { role: "status" } });
    this.offers = element("div", "sw-answers", line); // a card for these would shift the room at every other move
    this.stop = button(line, "Stop", () => this.send("stop"), {
      title: "Keep the best plan so far",
      className: "sw-primary",
    });
    this.questions = element("div", "sw-questions", root);
    this.body = element("div", "sw-body", root);
    this.side = new Panels(this.body, this);
    const main = element("div", "sw-main", this.body);
    this.showRounds = tabs(main, "Rounds", (round) => this.send("look", { round, turn: null }));
    this.room = new Room(main, this);
    root.onkeydown = (event) => this.keyDown(event);
    root.onpointerenter = () => this.look();
    this.listening = new AbortController();
    addEventListener("focus", () => this.look(), { signal: this.listening.signal });
  }

  close() {
    this.listening.abort();
    clearTimeout(this.timer);
  }

  drawTools(bar) {
    const group = () => element("div", "sw-group", bar);
    const tool = (parent, label, title, action, className) => {
      const onclick = typeof action === "string" ? () => this.send(action, { source: this.room.selection }) : action;
      return button(parent, label, onclick, { title, className });
    };
    const [finding, chosen, history, solving] = [group(), group(), group(), group()];
    const attributes = { "aria-label": "Find a guest" };
    this.search = element("input", "sw-search", finding, { type: "search", placeholder: "Find a guest", attributes });
    this.search.oninput = () => this.find();
    this.tools = {
      all: tool(finding, "Select all found", "Select every guest who matches", () => this.room.selectGroup(this.found)),
      party: tool(chosen, "Party", "Select the whole party too (A)", () => this.room.selectParty()),
      pin: tool(chosen, "Pin", "Hold the selection in its place, or let it go (P)", "pin"),
      remove: tool(chosen, "Remove", "Take the selection off its place (Delete), or drop a card here", "remove"),
      absent: tool(chosen, "Absent", "The selected guests do not come", "absent"),
      rule: tool(chosen, "Rule…", "Add a rule, about the selected guests if there are any", () =>
        openNewRule(this, this.selectedNames),
      ),
      undo: tool(history, "Undo", "Take back the last change (Ctrl+Z)", "undo"),
      redo: tool(history, "Redo", "Make the change again (Ctrl+Shift+Z)", "redo"),
    };
    this.planTools = [
      tool(history, "Clear", "Remove all in this picture that is not pinned", "clear"),
      tool(solving, "Hint", "Can this be completed, and what is a safe move?", "hint"),
      tool(solving, "Mend", "Make the plan valid with the fewest moves", "mend"),
      tool(solving, "Solve around pins", "Keep only what is pinned, and place the rest", "rearrange"),
      tool(solving, "Solve the rest", "Keep all that is placed, and place the rest", "complete", "sw-primary"),
      tool(group(), "Print…", "Floor plan, lists and cards (Ctrl+P)", () => openPrinting(this)),
    ];
    this.tools.remove.dataset.key = BIN;
  }

  get selectedNames() {
    return [...new Set(this.room.chosen.map((spot) => spot.who).filter(Boolean))];
  }

  openTable(index) {
    openTable(this, index);
  }

  say(words, alarming = false) {
    this.message.textContent = words || (this.view?.picture ? HELP[this.panels.board ? "board" : "seating"] : "");
    this.message.classList.toggle("sw-alarm", alarming);
  }

  // Gestures go one at a time, in their order. The promise gives null if there is no reply.
  send(action, details = {}) {
    const gesture = { action, tab: this.tab, round: this.view?.round, version: this.view?.version, ...details };
    const isQuiet = action === "look" || action === "details";
    if (!isQuiet) {
      this.root.setAttribute("aria-busy", "true");
      if (action !== "print") this.room.select([]);
    }
    const watchdog = setTimeout(() => isQuiet || this.fallSilent(), PATIENCE);
    this.waiting = (this.waiting ?? 0) + 1;
    this.queue = this.queue
      .then(() => this.transport.send({ turn: this.view?.turn, ...gesture }))
      .then(
        (reply) => this.hear(reply, action),
        () => this.fallSilent(),
      )
      .finally(() => {
        clearTimeout(watchdog);
        this.waiting--;
      });
    return this.queue;
  }

  look() {
    if (!this.waiting && !this.listening.signal.aborted) this.send("look");
  }

  lookIn(milliseconds) {
    clearTimeout(this.timer);
    if (milliseconds !== undefined) this.timer = setTimeout(() => this.look(), milliseconds);
  }

  hear(reply, action) {
    if (reply.view) this.show(reply.view);
    else if (this.isSilent) this.say("");
    if (reply.refusal) this.say(reply.refusal);
    else if (reply.progress) this.say(reply.progress);
    this.isSilent = false;
    this.root.setAttribute("aria-busy", Boolean(reply.progress));
    // A look after each change lets Python find out whether the problem has a solution at all.
    this.lookIn(reply.isPending || action !== "look" ? FOLLOWING : this.transport.idle);
    return reply;
  }

  fallSilent() {
    this.isSilent = true;
    this.root.setAttribute("aria-busy", "false");
    this.say(this.transport.silence, true);
    this.lookIn(this.transport.idle);
    return null;
  }

  show(view) {
    const [before, focused] = [this.view, this.root.contains(document.activeElement)];
    const isForeign = before && view.author !== this.tab && view.version !== before.version;
    const isNewProblem = view.panels !== before?.panels;
    this.view = view;
    if (isNewProblem) {
      this.panels = JSON.parse(view.panels ?? "{}");
      this.details = this.send("details"); // the promise of the notes, and of what forms offer
    }
    this.title.textContent = view.title;
    [this.saving.dataset.state, this.saving.textContent] = view.saving;
    fill(this.heading, view.heading ?? "");
    this.showQuestions(view.questions);
    this.showTools(view);
    if (isForeign || view.round !== before?.round) this.room.select([]);
    if (view.picture) {
      this.showRounds(this.panels.rounds ?? [], view.round);
      this.room.show(view, this.panels.board);
      this.side.show(view, isNewProblem);
    }
    this.markFound();
    if (view.saving[0] === "failed") this.say(`${view.saving[1]} ${view.message}`, true);
    else if (isForeign) this.say(view.author === "disk" ? view.message : `Changed in another tab. ${view.message}`);
    else if (!before || view.author === this.tab || before.isSearching) this.say(view.message);
    if (focused) this.holdFocus();
  }

  showTools({ picture, undo, redo, isSearching }) {
    const { party, absent, rule } = this.tools;
    this.root.classList.toggle("sw-unread", !picture);
    this.search.hidden = party.hidden = absent.hidden = rule.hidden = Boolean(this.panels.board);
    this.search.disabled = rule.disabled = !picture;
    this.tools.undo.disabled = !undo || isSearching;
    this.tools.redo.disabled = !redo || isSearching;
    for (const own of this.planTools) own.disabled = !picture || isSearching;
    this.stop.hidden = !isSearching;
  }

  showQuestions(questions) {
    if (this.asked === JSON.stringify(questions)) return;
    const wasAnswering = this.questions.contains(document.activeElement);
    this.asked = JSON.stringify(questions);
    this.questions.replaceChildren();
    this.offers.replaceChildren();
    for (const { key, title, text, answers, isAlarming } of questions) {
      let row = this.offers;
      if (text) {
        const card = element("section", isAlarming ? "sw-question sw-alarm" : "sw-question", this.questions);
        element("b", "", card, { textContent: title });
        element("p", "", card, { textContent: text });
        row = element("div", "sw-answers", card);
      }
      for (const target of answers) button(row, target, () => this.send("answer", { source: key, target }));
    }
    if (wasAnswering) this.questions.querySelector("button")?.focus();
  }

  selectionChanged(chosen) {
    const focused = this.root.contains(document.activeElement);
    const { pin, remove, party, absent } = this.tools;
    const seated = chosen.filter((spot) => spot.taken && spot.seat);
    pin.disabled = remove.disabled = !seated.length;
    pin.textContent = seated.length && seated.every((spot) => spot.pinned) ? "Unpin" : "Pin";
    party.disabled = !chosen.some((spot) => spot.parties);
    absent.disabled = !chosen.some((spot) => spot.who);
    if (focused) this.holdFocus();
  }

  // A button that is disabled, hidden or removed would give up the focus, and with it Ctrl+Z.
  holdFocus() {
    const active = document.activeElement;
    if (this.root.contains(active) && !active.disabled && !active.hidden) return;
    (this.stop.hidden ? this.root : this.stop).focus({ preventScroll: true });
  }

  markFound() {
    const spots = [...this.room.spots.values()].filter((spot) => spot.table === undefined);
    this.found = matching(spots, this.search.value);
    this.room.mark(this.found);
    this.tools.all.hidden = this.found.length < 2;
  }

  reveal(key) {
    this.say(`${this.room.spots.get(key).label} (${this.found.indexOf(key) + 1} of ${this.found.length} found)`);
    this.room.reveal(key);
  }

  find() {
    this.markFound();
    if (this.found.length) this.reveal(this.found[0]);
    else this.say(this.search.value.trim() ? "Nobody matches." : "");
  }

  selectNextFound() {
    if (!this.found.length) return;
    const key = this.found[(this.found.indexOf(this.room.selection) + 1) % this.found.length];
    this.room.select([key]);
    this.reveal(key);
  }

  escape() {
    this.search.value = "";
    this.markFound();
    this.room.selectGroup([]);
  }

  // What a key does, if anything. A box of text keeps its own editing keys.
  shortcut({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
    const { room, search } = this;
    const letter = key.toLowerCase();
    const isTyping = target.matches("input, select");
    if (altKey || target.closest("dialog")) return null;
    if (ctrlKey || metaKey) {
      if (letter === "s") return () => this.transport.save();
      if (letter === "p" && this.view.picture) return () => openPrinting(this);
      if (letter === "f" && !search.hidden) return () => (search.focus(), search.select());
      if (isTyping || !["y", "z"].includes(letter)) return null;
      return () => this.send(letter === "y" || shiftKey ? "redo" : "undo");
    }
    if (key === "Escape") return () => this.escape();
    if (target === search && key === "ArrowDown")
      return () => room.buttons.get([...room.selected][0] ?? this.found[0])?.focus();
    if (isTyping) return target === search && key === "Enter" ? () => this.selectNextFound() : null;
    const source = room.selection ?? (room.stage.contains(target) ? target.dataset.key : null);
    if (!source) return null;
    if (letter === "a") return () => (room.select([source].flat()), room.selectParty());
    const action = { delete: "remove", backspace: "remove", p: "pin" }[letter];
    return action ? () => this.send(action, { source }) : null;
  }

  keyDown(event) {
    const act = this.shortcut(event);
    if (act) event.preventDefault();
    event.stopPropagation(); // a notebook would take the key for its cell
    act?.();
  }
}
