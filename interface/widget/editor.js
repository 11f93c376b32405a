// Python draws the picture and makes every move. This lays a button over each spot and reports gestures.

const DRAG_START = 5; // pixels
const SEARCHES = ["hint", "complete", "rearrange"];
const HELP = "Drag, or click one place and then another.";

function element(name, className, parent) {
  const made = document.createElement(name);
  made.className = className;
  parent?.append(made);
  return made;
}

function render({ model, el }) {
  const root = element("div", "sw-editor tex2jax_ignore mathjax_ignore", el);
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take these keys for the cell
  const tools = element("div", "sw-tools", root);
  const heading = element("div", "sw-heading", root);
  const message = element("div", "sw-message", root);
  message.setAttribute("role", "status");
  const stage = element("div", "sw-stage", element("div", "sw-scroll", root));
  const picture = element("img", "", stage);
  const lists = element("div", "sw-lists", root);
  const buttons = new Map(); // by key, kept between moves so that the focus stays
  let spots = new Map();
  let selected = null;
  let dragged = false;

  function send(action, source = selected, target = null) {
    root.setAttribute("aria-busy", "true");
    if (SEARCHES.includes(action)) message.textContent = "Searching…";
    select(null);
    model.send({ action, source, target });
  }

  function tool(label, action, title) {
    const button = element("button", "", tools);
    Object.assign(button, { textContent: label, title, onclick: () => send(action) });
    return button;
  }

  const pin = tool("Pin", "pin", "Hold the selection in its place, or let it go (P)");
  const remove = tool("Remove", "remove", "Take the selection off its place (Delete)");
  const undo = tool("Undo", "undo", "Take back the last change");
  tool("Clear", "clear", "Remove all that is not pinned");
  tool("Hint", "hint", "Can this be completed, and what is a safe move?");
  tool("Solve the rest", "complete", "Keep all that is placed, and place the rest");
  tool("Solve around pins", "rearrange", "Keep only what is pinned, and place the rest");

  function select(key) {
    selected = spots.has(key) ? key : null;
    for (const [other, button] of buttons) button.setAttribute("aria-pressed", other === selected);
    const spot = spots.get(selected);
    pin.disabled = remove.disabled = !(spot?.taken && spot.seat);
    pin.textContent = spot?.pinned ? "Unpin" : "Pin";
  }

  function click(key) {
    const [first, second] = [spots.get(selected), spots.get(key)];
    if (first === second) select(null);
    else if (first?.taken && (first.seat || second.seat)) send("move", selected, key);
    else if (first?.seat && second.taken) send("move", key, selected);
    else if (model.get("_view").board && !second.taken) send("move", null, key); // queens wait nowhere
    else select(key);
  }

  // The part of the picture under a button, to follow the pointer.
  function ghostOf(button) {
    const [whole, part] = [stage.getBoundingClientRect(), button.getBoundingClientRect()];
    const ghost = element("div", "sw-ghost", stage);
    Object.assign(ghost.style, {
      width: `${part.width}px`,
      height: `${part.height}px`,
      backgroundImage: `url("${picture.src}")`,
      backgroundSize: `${whole.width}px ${whole.height}px`,
      backgroundPosition: `${whole.x - part.x}px ${whole.y - part.y}px`,
    });
    return ghost;
  }

  function keyAt({ clientX, clientY }) {
    const found = root.getRootNode().elementFromPoint(clientX, clientY);
    return stage.contains(found) ? (found.dataset.key ?? null) : null;
  }

  function isPastRoom({ clientX, clientY }) {
    const { room: [right, bottom], width } = model.get("_view");
    const whole = stage.getBoundingClientRect();
    const scale = whole.width / width;
    return clientX > whole.x + right * scale || clientY > whole.y + bottom * scale;
  }

  function drag(button, start) {
    const key = button.dataset.key;
    dragged = false;
    if (start.button !== 0 || !spots.get(key).taken) return;
    let ghost, over;
    button.setPointerCapture(start.pointerId);
    button.onpointermove = (event) => {
      const travelled = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
      if (!ghost && travelled < DRAG_START) return;
      dragged = true;
      ghost ??= ghostOf(button);
      const whole = stage.getBoundingClientRect();
      ghost.style.left = `${event.clientX - whole.x}px`;
      ghost.style.top = `${event.clientY - whole.y}px`;
      over?.classList.remove("sw-over");
      over = buttons.get(keyAt(event));
      over?.classList.add("sw-over");
    };
    button.onpointerup = button.onpointercancel = (event) => {
      button.onpointermove = button.onpointerup = button.onpointercancel = null;
      ghost?.remove();
      over?.classList.remove("sw-over");
      if (!ghost || event.type === "pointercancel") return;
      const target = keyAt(event);
      if (target && target !== key) send("move", key, target);
      else if (!target && isPastRoom(event)) send("remove", key);
    };
  }

  function buttonFor(key) {
    if (!buttons.has(key)) {
      const button = element("button", "sw-spot", stage);
      button.dataset.key = key;
      button.onpointerdown = (event) => drag(button, event);
      button.onclick = (event) => (dragged && event.detail) || click(key); // a key press has no detail
      buttons.set(key, button);
    }
    return buttons.get(key);
  }

  function update() {
    const view = model.get("_view");
    root.setAttribute("aria-busy", "false");
    heading.innerHTML = view.heading; // escaped by Python, like `lists`
    lists.innerHTML = view.lists;
    message.textContent = view.message || HELP;
    undo.disabled = !view.undo;
    picture.src = view.picture;
    picture.alt = "";
    Object.assign(stage.style, {
      width: `${view.width}px`,
      minWidth: `${0.65 * view.width}px`,
      aspectRatio: `${view.width} / ${view.height}`,
    });
    spots = new Map(view.spots.map((spot) => [spot.key, spot]));
    for (const [key, button] of buttons) {
      if (spots.has(key)) continue;
      button.remove();
      buttons.delete(key);
    }
    for (const { key, label, title, taken, box: [x, y, width, height] } of view.spots) {
      const button = buttonFor(key);
      button.title = title;
      button.setAttribute("aria-label", label);
      button.classList.toggle("sw-taken", taken);
      Object.assign(button.style, {
        left: `${(100 * x) / view.width}%`,
        top: `${(100 * y) / view.height}%`,
        width: `${(100 * width) / view.width}%`,
        height: `${(100 * height) / view.height}%`,
      });
    }
    select(selected);
  }

  stage.onkeydown = (event) => {
    const key = selected ?? event.target.dataset.key;
    const action = { Delete: "remove", Backspace: "remove", p: "pin" }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") select(null);
    else if (action && key) send(action, key);
    else if (event.key !== "Enter" && event.key !== " ") return;
    event.stopPropagation();
  };
  model.on("change:_view", update);
  update();
  return () => model.off("change:_view", update);
}

export default { render };
