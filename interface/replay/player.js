// Turns a replay's still picture into a film. The number in the element's name is the film's format.
if (!customElements.get("seatwise-player-1")) {
  const PACE = 350; // milliseconds a step

  const unpack = (text) => {
    const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  };

  const start = async (root, film) => {
    const { pieces, frames } = await unpack(film);
    const [controls, caption, picture] = [".sw-controls", ".sw-caption", "img"].map((s) => root.querySelector(s));
    const [play, slider, counter] = ["button", "input", "span"].map((name) => document.createElement(name));
    const last = frames.length - 1;
    let timer = null;

    const show = () => {
      const [words, parts] = frames[slider.valueAsNumber];
      caption.textContent = words;
      counter.textContent = `step ${slider.value} of ${last}`;
      picture.src = "data:image/svg+xml," + encodeURIComponent(parts.map((part) => pieces[part]).join(""));
    };
    const pause = () => {
      clearInterval(timer);
      timer = null;
      play.textContent = "Play";
    };
    const advance = () => {
      slider.value = (slider.valueAsNumber + 1) % frames.length;
      show();
      if (slider.valueAsNumber === last || !root.isConnected) pause();
    };

    play.onclick = () => {
      if (timer) return pause();
      timer = setInterval(advance, PACE);
      play.textContent = "Pause";
      advance();
    };
    Object.assign(slider, { type: "range", min: 0, max: last, value: last, ariaLabel: "step" });
    slider.oninput = () => {
      pause();
      show();
    };
    // JupyterLab would take the keys and the focus for the cell.
    controls.dataset.lmSuppressShortcuts = "true";
    for (const type of ["keydown", "mousedown", "focusin"]) {
      controls.addEventListener(type, (event) => event.stopPropagation());
    }
    play.style.cssText = "width:5em;padding:3px;font:inherit;color:inherit;cursor:pointer;" +
      "border:1px solid #8892a280;border-radius:6px;background:#8892a21f";
    slider.style.cssText = "flex:0 1 320px";
    controls.style.cssText = "display:flex;align-items:center;gap:10px;margin:4px 0";
    controls.replaceChildren(play, slider, counter);
    pause();
    show();
  };

  customElements.define("seatwise-player-1", class extends HTMLElement {
    connectedCallback() {
      this.started ??= start(this.parentElement, this.dataset.film);
    }
  });
}
