// Labelled bars that can be clicked. A Plotly chart of the same takes many times as long to draw.

const element = (tag, className, more = {}) =>
  Object.assign(document.createElement(tag), { className, ...more });

export default function ({ data, parentElement, setTriggerValue }) {
  const rows = data.bars.map(({ name, figures, share, is_rest }, place) => {
    const row = element("button", is_rest ? "rest" : "", {
      title: `${name}\nClick for ${is_rest ? "more" : "its cases"}`,
      onclick: () => setTriggerValue("clicked", { place }),
    });
    const bar = element("span", "bar");
    bar.style.width = `${100 * share}%`;
    row.append(
      element("span", "name", { textContent: name }),
      element("span", "figures", { textContent: figures }),
      bar,
    );
    return row;
  });
  parentElement.querySelector(".bars").replaceChildren(...rows);
}
