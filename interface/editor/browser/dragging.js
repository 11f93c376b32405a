// Carries a card or a table with the pointer, and scrolls the room when the pointer nears its edge.

const DRAG_START = 5; // pixels
const EDGE = 36; // pixels from an edge, within which dragging scrolls
const FASTEST = 1.2; // pixels a millisecond

// The part of the picture under a button, to follow the pointer.
function ghostOf(handle, picture, amount) {
  const [whole, part] = [picture.getBoundingClientRect(), handle.getBoundingClientRect()];
  const ghost = document.createElement("div");
  ghost.className = "sw-ghost";
  if (amount > 1) ghost.dataset.amount = amount;
  Object.assign(ghost.style, {
    width: `${part.width}px`,
    height: `${part.height}px`,
    backgroundImage: `url("${picture.src}")`,
    backgroundSize: `${whole.width}px ${whole.height}px`,
    backgroundPosition: `${whole.x - part.x}px ${whole.y - part.y}px`,
  });
  return ghost;
}

// What scrolls the notebook, and the heights between which it shows anything.
function paneAround(element) {
  for (let pane = element.parentElement; pane; pane = pane.parentElement) {
    const scrolls = /auto|scroll/.test(getComputedStyle(pane).overflowY) && pane.scrollHeight > pane.clientHeight + 1;
    const { top, bottom } = pane.getBoundingClientRect();
    if (scrolls) return { pane, top: Math.max(top, 0), bottom: Math.min(bottom, innerHeight) };
  }
  return { pane: window, top: 0, bottom: innerHeight };
}

// The notebook scrolls too, but only for as long as it hides that end of the room.
function scrollToward(frame, { clientX, clientY }, milliseconds) {
  const push = (at, low, high) => {
    const depth = Math.max(0, at - (high - EDGE)) - Math.max(0, low + EDGE - at);
    return Math.max(-1, Math.min(1, depth / (2 * EDGE))) * FASTEST * milliseconds;
  };
  const box = frame.getBoundingClientRect();
  const { pane, top, bottom } = paneAround(frame);
  const down = push(clientY, Math.max(box.top, top), Math.min(box.bottom, bottom));
  frame.scrollBy(push(clientX, box.left, box.right), down);
  if (down > 0 ? box.bottom > bottom : box.top < top) pane.scrollBy(0, down);
}

// Follows a press until it ends. If it became a drag, `drop` gets the target under the pointer, or null; and how far
// the pointer has gone over the picture, or null if it ended outside the frame.
function drag(start, { root, frame, picture, amount, begin, drop }) {
  const handle = start.currentTarget;
  const onPicture = ({ clientX, clientY }, { x, y } = picture.getBoundingClientRect()) => [clientX - x, clientY - y];
  const [from, grip] = [onPicture(start), onPicture(start, handle.getBoundingClientRect())];
  let pointer = start;
  let ghost, over, request, then;

  function targetAt({ clientX, clientY }) {
    const found = root.getRootNode().elementFromPoint(clientX, clientY)?.closest("[data-key]");
    return root.contains(found ?? null) ? found : null;
  }

  function follow() {
    const now = performance.now(); // a frame's own time can lie before the drag began
    scrollToward(frame, pointer, Math.min(now - (then ?? now), 100));
    then = now;
    const origin = root.getBoundingClientRect();
    const [x, y] = onPicture(pointer, origin);
    Object.assign(ghost.style, { left: `${x - grip[0]}px`, top: `${y - grip[1]}px` });
    over?.classList.remove("sw-over");
    over = targetAt(pointer);
    over?.classList.add("sw-over");
    request = requestAnimationFrame(follow);
  }

  handle.setPointerCapture(start.pointerId);
  handle.onpointermove = (event) => {
    pointer = event;
    if (ghost || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_START) return;
    ghost = root.appendChild(ghostOf(handle, picture, amount));
    root.classList.add("sw-dragging");
    begin();
    follow();
  };

  // On the document, since the card's button goes away if a late answer seats its guest.
  const listening = new AbortController();
  function end(event) {
    listening.abort();
    handle.onpointermove = null;
    if (!ghost) return;
    const target = targetAt(event);
    cancelAnimationFrame(request);
    ghost.remove();
    over?.classList.remove("sw-over");
    root.classList.remove("sw-dragging");
    const isInFrame = frame.contains(root.getRootNode().elementFromPoint(event.clientX, event.clientY));
    if (event.type !== "pointerup") drop(null, null);
    else drop(target, isInFrame ? onPicture(event).map((at, axis) => at - from[axis]) : null);
  }
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, end, { capture: true, signal: listening.signal });
  }
}
