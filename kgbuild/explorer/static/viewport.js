// Pan and zoom for a roadmap, by mouse, touch and keyboard, with the years kept in sight.
const AXIS = 30; // pixels
const MARGIN = 12;
const READABLE = 0.85; // pixels for a unit of the drawing
const LARGEST_AT_FIRST = 1.35;
const DRAG = 5; // pixels, below which it is a click

export function makeMovable(frame) {
  const svg = frame.querySelector("svg");
  const years = [...svg.querySelectorAll(".year")].map((band) => {
    const label = frame.querySelector(".axis").appendChild(document.createElement("span"));
    label.textContent = band.dataset.year;
    return { band, label };
  });
  frame.classList.add("movable");
  frame.querySelector(".zoom").hidden = false;
  const drawing = svg.firstElementChild;
  drawing.removeAttribute("transform");
  const whole = boxAround([...svg.querySelectorAll("a[href]")]);
  const view = { x: 0, y: 0, scale: 1 }; // the middle, in the drawing's units
  const pointers = new Map();
  let dragged = 0;
  let isUntouched = true;

  const fitting = () =>
    Math.min((frame.clientWidth - 2 * MARGIN) / whole.width, (frame.clientHeight - AXIS - 2 * MARGIN) / whole.height, LARGEST_AT_FIRST);

  function draw() {
    const [width, height] = [frame.clientWidth / view.scale, frame.clientHeight / view.scale];
    view.x = clamp(view.x, whole.x, whole.x + whole.width);
    view.y = clamp(view.y, whole.y, whole.y + whole.height);
    const left = view.x - width / 2;
    svg.setAttribute("viewBox", `${left} ${view.y - height / 2 - AXIS / 2 / view.scale} ${width} ${height}`);
    for (const { band, label } of years) {
      const [start, end] = [0, band.width.baseVal.value].map((offset) =>
        clamp((band.x.baseVal.value + offset - left) * view.scale, 0, frame.clientWidth),
      );
      Object.assign(label.style, { left: `${start}px`, width: `${end - start}px` });
      label.hidden = end - start < 30;
    }
  }

  // As near to the middle as it can be without showing emptiness.
  function centre(box, scale) {
    const near = (start, size, wanted, room) =>
      size <= room ? start + size / 2 : clamp(wanted, start + room / 2, start + size - room / 2);
    view.x = near(whole.x, whole.width, box.x + box.width / 2, (frame.clientWidth - 2 * MARGIN) / scale);
    view.y = near(whole.y, whole.height, box.y + box.height / 2, (frame.clientHeight - AXIS - 2 * MARGIN) / scale);
    view.scale = scale;
    draw();
  }

  function move(right, down) {
    isUntouched = false;
    view.x += right / view.scale;
    view.y += down / view.scale;
    draw();
  }

  function zoom(factor, at) {
    const box = frame.getBoundingClientRect();
    const [right, down] = at ? [at.x - box.x - box.width / 2, at.y - box.y - (box.height + AXIS) / 2] : [0, 0];
    const scale = clamp(view.scale * factor, fitting() / 2, 5);
    const shift = scale / view.scale - 1;
    view.scale = scale;
    move(right * shift, down * shift);
  }

  function reveal(element) {
    const [inner, outer] = [element, frame].map((one) => one.getBoundingClientRect());
    const isSeen = inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top + AXIS && inner.bottom <= outer.bottom;
    isUntouched = false;
    if (isSeen) draw();
    else centre(element.getBBox(), view.scale);
  }

  const start = () => centre(svg.querySelector(".root").getBBox(), Math.max(fitting(), READABLE));
  const keys = {
    "+": () => zoom(1.3),
    "=": () => zoom(1.3),
    "-": () => zoom(1 / 1.3),
    0: () => { isUntouched = false; centre(whole, fitting()); },
    ArrowLeft: () => move(-60, 0),
    ArrowRight: () => move(60, 0),
    ArrowUp: () => move(0, -60),
    ArrowDown: () => move(0, 60),
  };

  frame.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  frame.querySelector(".zoom").addEventListener("click", ({ target }) => keys[target.dataset.key]?.());
  frame.addEventListener("focusin", ({ target }) => target.matches("svg a:focus-visible") && reveal(target));
  frame.addEventListener("wheel", (event) => {
    // In the middle of a long page, the plain wheel must go on scrolling it.
    if (!event.ctrlKey && !event.metaKey && !frame.closest(".whole") && !frame.matches(":focus-within")) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -25, 25) / 150), event);
  }, { passive: false });

  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, event);
    dragged = 0;
  });
  svg.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || !event.buttons) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((one) => one !== event);
    if ((dragged += distance(event, before)) > DRAG) svg.setPointerCapture(event.pointerId);
    if (other) zoom(distance(event, other) / (distance(before, other) || 1), other);
    else move(before.x - event.x, before.y - event.y);
  });
  for (const name of ["pointerup", "pointercancel"]) svg.addEventListener(name, (event) => pointers.delete(event.pointerId));
  svg.addEventListener("click", (event) => {
    if (dragged <= DRAG || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  });

  const needed = Math.min(whole.height * READABLE + AXIS + 2 * MARGIN, innerHeight * 0.85);
  if (needed > frame.clientHeight && matchMedia("(min-width: 901px)").matches) {
    frame.parentElement.style.setProperty("--height", `${Math.ceil(needed)}px`);
  }
  start();
  new ResizeObserver(() => frame.isConnected && (isUntouched ? start() : draw())).observe(frame);
  return (element) => {
    draw();
    reveal(element);
  };
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

function boxAround(elements) {
  const boxes = elements.map((element) => element.getBBox());
  const [x, y] = ["x", "y"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}
