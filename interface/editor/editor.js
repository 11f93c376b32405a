// Python draws the picture and makes every move. This lays a button over each spot and reports gestures.
// It is sent to the browser as one module with dragging.js and finding.js.

const SEARCHES = ["hint", "complete", "rearrange"];
const PATIENCE = 4000; // milliseconds without a word from the kernel, which sends one a second while it searches
const BIN = "bin"; // the key of the Remove button, on which a card may be dropped
const HELP = "Drag, or click one place and then another. Shift-click selects several.";
const SILENCE =
  "The kernel does not answer. If it is busy, this is done once it is free. If it has ended, run this cell again.";

function element(name, className, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(name), { className }, properties));
}

// The HTML was escaped by Python. A list that the user has opened stays open.
function fill(box, html) {
  const open = new Set([...box.querySelectorAll("details[open]")].map((list) => list.dataset.name));
  box.innerHTML = html;
  for (const list of box.querySelectorAll("details")) list.open = open.has(list.dataset.name);
}

function render({ model, el }) {
  const root = element("div", "sw-editor tex2jax_ignore mathjax_ignore", el, { tabIndex: -1 });
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take these keys for the cell
  element("style", "", root, { textContent: `.${model.get("_view").still} { display: none }` });
  const saving = element("div", "sw-saving", root);
  const notices = element("div", "sw-notices", root);
  const tools = element("div", "sw-tools", root);
  const heading = element("div", "sw-heading", root);
  const message = element("div", "sw-message", root);
  message.setAttribute("role", "status");
  const frame = element("div", "sw-scroll", root); // the room scrolls in it, and the tools stay in sight
  const stage = element("div", "sw-stage", frame);
  const picture = element("img", "", stage, { alt: "" });
  const lists = element("div", "sw-lists", root);
  const buttons = new Map(); // by key, kept between moves so that the focus stays
  let spots = new Map();
  let selected = new Set();
  let asGroup = false; // even one card is a group if it stands for a party
  let found = [];
  let dragged = false;
  let watchdog;

  function say(words, alarming = false) {
    message.textContent = words;
    message.classList.toggle("sw-alarm", alarming);
  }

  function awaitAnswer(searching) {
    root.setAttribute("aria-busy", "true");
    if (searching) say("Searching…");
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, PATIENCE);
  }

  function giveUp() {
    root.setAttribute("aria-busy", "false");
    say(SILENCE, true);
  }

  function selection() {
    return asGroup ? [...selected] : ([...selected][0] ?? null);
  }

  function send(action, source = selection(), target = null) {
    awaitAnswer(SEARCHES.includes(action));
    select([]);
    try {
      model.send({ action, source, target });
    } catch {
      giveUp(); // the connection is closed
    }
  }

  // A button that is disabled or removed would give up the focus, and with it Ctrl+Z.
  function holdFocus() {
    const active = document.activeElement;
    if (!root.contains(active) || active.disabled) root.focus({ preventScroll: true });
  }

  function tool(label, title, action) {
    const onclick = typeof action === "string" ? () => send(action) : action;
    return element("button", "", tools, { textContent: label, title, onclick });
  }

  const search = element("input", "sw-search", tools, { type: "search", placeholder: "Find a guest", oninput: find });
  search.setAttribute("aria-label", "Find a guest");
  const all = tool("Select all found", "Select every guest who matches", () => selectGroup(found));
  const party = tool("Party", "Select the whole party too (A)", selectParty);
  const pin = tool("Pin", "Hold the selection in its place, or let it go (P)", "pin");
  const remove = tool("Remove", "Take the selection off its place (Delete), or drop a card here", "remove");
  const undo = tool("Undo", "Take back the last change (Ctrl+Z)", "undo");
  const redo = tool("Redo", "Make the change again (Ctrl+Shift+Z)", "redo");
  tool("Clear", "Remove all that is not pinned", "clear");
  tool("Hint", "Can this be completed, and what is a safe move?", "hint");
  tool("Solve the rest", "Keep all that is placed, and place the rest", "complete");
  tool("Solve around pins", "Keep only what is pinned, and place the rest", "rearrange");
  remove.dataset.key = BIN;
  search.hidden = party.hidden = model.get("_view").board;

  function select(keys, group = false) {
    const focused = root.contains(document.activeElement);
    selected = new Set(keys.filter((key) => spots.has(key)));
    asGroup = selected.size > 1 || (group && selected.size > 0);
    for (const [key, button] of buttons) button.setAttribute("aria-pressed", selected.has(key));
    const chosen = [...selected].map((key) => spots.get(key));
    const seated = chosen.filter((spot) => spot.taken && spot.seat);
    pin.disabled = remove.disabled = !seated.length;
    pin.textContent = seated.length && seated.every((spot) => spot.pinned) ? "Unpin" : "Pin";
    party.disabled = !chosen.some((spot) => spot.parties);
    if (focused) holdFocus();
  }

  function selectGroup(keys, whole = false) {
    select(keys.filter((key) => spots.get(key).taken), whole);
    say(selected.size ? `${selected.size} selected. Drag one of them, or click a seat, to move them all.` : HELP);
  }

  function selectParty() {
    selectGroup(withParties([...spots.values()], selected), true);
  }

  function markFound() {
    found = matching([...spots.values()], search.value);
    const keys = new Set(found);
    for (const [key, button] of buttons) button.classList.toggle("sw-found", keys.has(key));
    all.hidden = found.length < 2;
  }

  function reveal(key) {
    const [box, part] = [frame.getBoundingClientRect(), buttons.get(key).getBoundingClientRect()];
    frame.scrollBy(part.x + part.width / 2 - box.x - box.width / 2, part.y + part.height / 2 - box.y - box.height / 2);
    say(`${spots.get(key).label} (${found.indexOf(key) + 1} of ${found.length} found)`);
  }

  function find() {
    markFound();
    if (found.length) reveal(found[0]);
    else say(search.value.trim() ? "Nobody matches." : HELP);
  }

  function selectNextFound() {
    if (!found.length) return;
    const key = found[(found.indexOf(selection()) + 1) % found.length];
    select([key]);
    reveal(key);
  }

  function click(key, adding) {
    const [first, second] = [spots.get([...selected][0]), spots.get(key)];
    if (adding) selectGroup(selected.has(key) ? [...selected].filter((other) => other !== key) : [...selected, key]);
    else if (selected.has(key)) select([]);
    else if (first?.taken && (second.seat || (first.seat && !asGroup))) send("move", selection(), key);
    else if (first?.seat && second.taken && !asGroup) send("move", key, first.key);
    else if (model.get("_view").board && !second.taken) send("move", null, key); // queens wait nowhere
    else select([key]);
  }

  function press(event, key) {
    dragged = false;
    if (event.button !== 0 || !spots.get(key).taken) return;
    function begin() {
      dragged = true;
      if (!selected.has(key)) select([key]);
      event.target.focus({ preventScroll: true });
    }
    function drop(button) {
      const target = button?.dataset.key;
      if (target === BIN) return send("remove");
      if (target && target !== key && (spots.get(target).seat || !asGroup)) return send("move", selection(), target);
      if (!asGroup) select([]);
      say(target === key ? HELP : "That is no seat, so nothing has moved. To take a card off, drop it on Remove.");
    }
    drag(event, { root, frame, picture, amount: selected.has(key) ? selected.size : 1, begin, drop });
  }

  function buttonFor(key) {
    if (!buttons.has(key)) {
      const button = element("button", "sw-spot", stage);
      button.dataset.key = key;
      button.onpointerdown = (event) => press(event, key);
      button.onmousedown = (event) => event.shiftKey && event.stopPropagation(); // it would select cells
      button.onclick = (event) => {
        if (dragged && event.detail) return; // a key press has no detail
        button.focus({ preventScroll: true });
        click(key, event.shiftKey || event.ctrlKey || event.metaKey);
      };
      buttons.set(key, button);
    }
    return buttons.get(key);
  }

  function layOut(view) {
    picture.src = view.picture;
    Object.assign(stage.style, {
      width: `${view.width}px`,
      minWidth: `${0.65 * view.width}px`,
      aspectRatio: `${view.width} / ${view.height}`,
    });
    spots = new Map(JSON.parse(view.spots).map((spot) => [spot.key, spot]));
    for (const [key, button] of buttons) {
      if (spots.has(key)) continue;
      button.remove();
      buttons.delete(key);
    }
    for (const { key, label, title, taken, box: [x, y, width, height] } of spots.values()) {
      const button = buttonFor(key);
      button.title = title ?? label;
      button.setAttribute("aria-label", label);
      button.classList.toggle("sw-taken", taken);
      Object.assign(button.style, {
        left: `${(100 * x) / view.width}%`,
        top: `${(100 * y) / view.height}%`,
        width: `${(100 * width) / view.width}%`,
        height: `${(100 * height) / view.height}%`,
      });
    }
  }

  function update() {
    const view = model.get("_view");
    const focused = root.contains(document.activeElement);
    clearTimeout(watchdog);
    root.setAttribute("aria-busy", "false");
    [saving.dataset.state, saving.textContent] = view.saving;
    fill(notices, view.notices);
    fill(heading, view.heading);
    fill(lists, view.lists);
    if (view.saving[0] === "failed") say(`${view.saving[1]} ${view.message}`, true);
    else say(view.message || HELP);
    undo.disabled = !view.undo;
    redo.disabled = !view.redo;
    layOut(view);
    markFound();
    select([...selected], asGroup);
    if (focused) holdFocus();
  }

  // What a key does, if anything. The search box keeps its own editing keys.
  function shortcut({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
    const letter = key.toLowerCase();
    const source = selection() ?? (stage.contains(target) ? target.dataset.key : null);
    if (altKey) return null;
    if (target === search) return key === "Enter" ? selectNextFound : null;
    if (ctrlKey || metaKey) {
      if (letter === "z" || letter === "y") return () => send(letter === "y" || shiftKey ? "redo" : "undo");
      return letter === "f" && !search.hidden ? () => (search.focus(), search.select()) : null;
    }
    if (key === "Escape") return () => selectGroup([]);
    if (!source) return null;
    if (letter === "a") return () => (select([source].flat()), selectParty());
    const action = { delete: "remove", backspace: "remove", p: "pin" }[letter];
    return action ? () => send(action, source) : null;
  }

  root.onkeydown = (event) => {
    const act = shortcut(event);
    if (act) event.preventDefault();
    if (act || event.target === search || event.key === "Enter" || event.key === " ") event.stopPropagation();
    act?.();
  };
  const beat = () => awaitAnswer(true);
  model.on("change:_view", update);
  model.on("msg:custom", beat);
  update();
  return () => {
    clearTimeout(watchdog);
    model.off("change:_view", update);
    model.off("msg:custom", beat);
  };
}

export default { render };
