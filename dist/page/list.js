import { element } from "./dom.js";

const SPARE_ROWS = 5;

/** A list of any length that draws only the rows in view. The chosen row follows the keys. */
export function createList(box, { rowHeight, role, render, onChoose }) {
  const content = element("div", { role: "presentation" });
  box.append(content);
  let rows = [];
  let chosen = 0;

  function drawRow(row, index) {
    const node = Object.assign(render(row), {
      id: `${box.id}-${index}`,
      role,
      ariaSelected: String(index === chosen),
      ariaPosInSet: String(index + 1),
      ariaSetSize: String(rows.length),
    });
    node.style.top = `${index * rowHeight}px`;
    node.style.height = `${rowHeight}px`;
    node.addEventListener("click", () => choose(index));
    return node;
  }

  function draw() {
    content.style.height = `${rows.length * rowHeight}px`;
    const first = Math.max(0, Math.floor(box.scrollTop / rowHeight) - SPARE_ROWS);
    const count = Math.ceil(box.clientHeight / rowHeight) + 2 * SPARE_ROWS;
    const inView = rows.slice(first, first + count);
    content.replaceChildren(...inView.map((row, offset) => drawRow(row, first + offset)));
    box.setAttribute("aria-activedescendant", rows.length > 0 ? `${box.id}-${chosen}` : "");
  }

  function choose(index) {
    chosen = Math.max(0, Math.min(index, rows.length - 1));
    content.style.height = `${rows.length * rowHeight}px`;
    const top = chosen * rowHeight;
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + rowHeight - box.clientHeight));
    draw();
    onChoose(rows[chosen]);
  }

  box.addEventListener("keydown", (event) => {
    const page = Math.floor(box.clientHeight / rowHeight);
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: rows.length,
      Home: -chosen,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    choose(chosen + steps[event.key]);
  });
  box.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(box);

  return {
    step: (by) => choose(chosen + by),
    /** Keeps `row` chosen if it is among the new rows. */
    show(next, row = rows[chosen]) {
      rows = next;
      choose(rows.indexOf(row));
    },
  };
}
