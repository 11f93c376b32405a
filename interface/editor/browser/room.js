// The picture, with a button over each spot: selecting, dragging, zooming and going about by keyboard.

const BIN = "bin"; // the key of the Remove button, on which a card may be dropped
const LEAST_FIT = 0.65; // a room is not shrunk past reading, unless the user asks
const NUDGE = 40; // pixels that Shift and an arrow key move a table
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Room {
  // `editor` has root, send, say, selectionChanged and openTable.
  constructor(parent, editor) {
    this.editor = editor;
    this.frame = element("div", "sw-scroll", parent); // the room scrolls in it, and the tools stay in sight
    this.stage = element("div", "sw-stage", this.frame, { onkeydown: (event) => this.arrow(event) });
    this.picture = element("img", "", this.stage, { alt: "" });
    this.buttons = new Map(); // by key, kept between moves so that the focus stays
    this.spots = new Map();
    this.selected = new Set();
    this.asGroup = false; // even one card is a group if it stands for a party
    const zooms = element("div", "sw-zoom", parent);
    button(zooms, "−", () => this.zoomTo(this.scale / 1.25), { name: "Zoom out" });
    button(zooms, "Fit", () => this.zoomTo(this.wholeScale), { title: "Show the whole room" });
    button(zooms, "+", () => this.zoomTo(this.scale * 1.25), { name: "Zoom in" });
  }

  get scale() {
    return this.stage.offsetWidth / this.width;
  }

  get wholeScale() {
    return Math.min(1, (this.frame.offsetWidth - 20) / this.width, (this.frame.offsetHeight - 56) / this.height);
  }

  get selection() {
    return this.asGroup ? [...this.selected] : ([...this.selected][0] ?? null);
  }

  get chosen() {
    return [...this.selected].map((key) => this.spots.get(key));
  }

  zoomTo(scale) {
    this.zoom = Math.max(0.05, Math.min(2, scale));
    this.resize();
  }

  resize() {
    const { width, height, zoom } = this;
    Object.assign(this.stage.style, {
      width: `calc(${width}px * ${zoom ?? "var(--sw-largest, 1)"})`,
      minWidth: `${width * (zoom ?? LEAST_FIT)}px`,
      aspectRatio: `${width} / ${height}`,
    });
  }

  show(view, isBoard) {
    Object.assign(this, { width: view.width, height: view.height, isBoard });
    this.picture.src = view.picture;
    this.resize();
    this.spots = new Map(JSON.parse(view.spots).map((spot) => [spot.key, spot]));
    for (const [key, old] of this.buttons) {
      if (this.spots.has(key)) continue;
      old.remove();
      this.buttons.delete(key);
    }
    for (const spot of this.spots.values()) this.place(this.buttonFor(spot.key), spot);
    this.select([...this.selected], this.asGroup);
  }

  place(own, { label, title, taken, table, box: [x, y, width, height] }) {
    own.title = table === undefined ? (title ?? label) : `${label}: click to change it, drag to move it`;
    own.setAttribute("aria-label", label);
    own.classList.toggle("sw-taken", Boolean(taken));
    own.classList.toggle("sw-table", table !== undefined);
    Object.assign(own.style, {
      left: `${(100 * x) / this.width}%`,
      top: `${(100 * y) / this.height}%`,
      width: `${(100 * width) / this.width}%`,
      height: `${(100 * height) / this.height}%`,
    });
  }

  buttonFor(key) {
    if (!this.buttons.has(key)) {
      const own = element("button", "sw-spot", this.stage);
      own.dataset.key = key;
      own.onpointerdown = (event) => this.press(event, key);
      own.onmousedown = (event) => event.shiftKey && event.stopPropagation(); // it would select a notebook's cells
      own.onclick = (event) => {
        if (this.dragged && event.detail) return; // a key press has no detail
        own.focus({ preventScroll: true });
        this.click(key, event.shiftKey || event.ctrlKey || event.metaKey);
      };
      this.buttons.set(key, own);
    }
    return this.buttons.get(key);
  }

  select(keys, group = false) {
    this.selected = new Set(keys.filter((key) => this.spots.has(key)));
    this.asGroup = this.selected.size > 1 || (group && this.selected.size > 0);
    for (const [key, own] of this.buttons) own.setAttribute("aria-pressed", this.selected.has(key));
    this.editor.selectionChanged(this.chosen);
  }

  selectGroup(keys, whole = false) {
    this.select(
      keys.filter((key) => this.spots.get(key).taken),
      whole,
    );
    const { size } = this.selected;
    this.editor.say(size ? `${size} selected. Drag one of them, or click a seat, to move them all.` : "");
  }

  selectParty() {
    this.selectGroup(withParties([...this.spots.values()], this.selected), true);
  }

  mark(keys) {
    const found = new Set(keys);
    for (const [key, own] of this.buttons) own.classList.toggle("sw-found", found.has(key));
  }

  // The frame puts it in its middle. The notebook around it then scrolls only if it must.
  reveal(key) {
    const own = this.buttons.get(key);
    const [box, part] = [this.frame.getBoundingClientRect(), own.getBoundingClientRect()];
    this.frame.scrollBy(
      part.x + part.width / 2 - box.x - box.width / 2,
      part.y + part.height / 2 - box.y - box.height / 2,
    );
    own.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  move(source, target) {
    this.editor.send("move", { source, target });
  }

  click(key, adding) {
    const [first, second, { selected, asGroup }] = [this.chosen[0], this.spots.get(key), this];
    if (second.table !== undefined) first?.taken ? this.move(this.selection, key) : this.editor.openTable(second.table);
    else if (adding)
      this.selectGroup(selected.has(key) ? [...selected].filter((it) => it !== key) : [...selected, key]);
    else if (selected.has(key)) this.select([]);
    else if (first?.taken && (second.seat || (first.seat && !asGroup))) this.move(this.selection, key);
    else if (first?.seat && second.taken && !asGroup) this.move(key, first.key);
    else if (this.isBoard && !second.taken)
      this.move(null, key); // queens wait nowhere
    else this.select([key]);
  }

  press(event, key) {
    const { taken, table } = this.spots.get(key);
    this.dragged = false;
    // A finger on a table scrolls the room, unless that table has the focus.
    const isScrolling = event.pointerType === "touch" && !taken && document.activeElement !== event.target;
    if (event.button !== 0 || isScrolling || (!taken && table === undefined)) return;
    const begin = () => {
      this.dragged = true;
      if (!this.selected.has(key)) this.select(taken ? [key] : []);
      event.target.focus({ preventScroll: true });
    };
    const drop = taken ? (target) => this.dropGuests(key, target) : (_, offset) => offset && this.shift(table, offset);
    const amount = this.selected.has(key) ? this.selected.size : 1;
    drag(event, { root: this.editor.root, frame: this.frame, picture: this.picture, amount, begin, drop });
  }

  dropGuests(key, over) {
    const target = over?.dataset.key;
    if (target === BIN) return this.editor.send("remove", { source: this.selection });
    const takesGroups = target && !target.startsWith("guest:");
    if (target && target !== key && (takesGroups || !this.asGroup)) return this.move(this.selection, target);
    if (!this.asGroup) this.select([]);
    this.editor.say(
      target === key ? "" : "That is no seat, so nothing has moved. To take a card off, drop it on Remove.",
    );
  }

  shift(index, [right, down]) {
    this.editor.send("shift table", { index, offset: [right / this.scale, down / this.scale] });
  }

  // An arrow key goes to the nearest spot that way. With Shift, it moves a table.
  arrow(event) {
    const [way, from] = [ARROWS[event.key], this.spots.get(event.target.dataset.key)];
    if (!way || !from || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey && from.table !== undefined)
      return this.shift(
        from.table,
        way.map((it) => it * NUDGE * this.scale),
      );
    const centre = ({ box: [x, y, width, height] }) => [x + width / 2, y + height / 2];
    const cost = (spot) => {
      const [right, down] = centre(spot).map((at, axis) => at - centre(from)[axis]);
      const ahead = right * way[0] + down * way[1];
      return ahead > 1 ? ahead + 3 * Math.abs(right * way[1] + down * way[0]) : Infinity;
    };
    const next = [...this.spots.values()].reduce((best, spot) => (cost(spot) < cost(best) ? spot : best), from);
    this.buttons.get(next.key).focus();
  }
}
