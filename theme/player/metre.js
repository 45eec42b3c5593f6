// A metre's name, which opens its pattern of light and heavy syllables.

const WEIGHTS = { L: "light", G: "heavy", X: "either" };

function patternOf({ pattern, inexact, tune }, labels) {
  const mark = (weight) => make("span", WEIGHTS[weight]);
  const panel = make("span", "pattern");
  const padas = pattern.split(" ").filter(Boolean);
  // Metres whose inner syllables are all fixed are taught in gaṇas of three.
  const fixed = padas.every((pada) => pada.length == padas[0].length && !/.X./.test(pada));
  panel.toggleAttribute("data-ganas", fixed);
  for (const pada of padas) {
    const row = make("span", "pada", ...[...pada].map(mark));
    row.setAttribute("role", "img");
    row.setAttribute("aria-label", [...pada].map((weight) => labels[WEIGHTS[weight]]).join(" "));
    panel.append(row);
  }
  const key = make("span", "key");
  for (const weight in WEIGHTS) {
    if (pattern.includes(weight)) key.append(mark(weight), labels[WEIGHTS[weight]]);
  }
  panel.append(key);
  if (inexact != null) panel.append(make("span", "remark", labels.near));
  if (tune) panel.append(make("span", "remark", labels.tune + " " + tune));
  return panel;
}

function upgradeMetre(name, block) {
  const { pattern, inexact, tune } = name.dataset;
  if (!pattern && !tune && inexact == null) return;
  const button = make("button", "open", ...name.childNodes);
  let panel;
  button.setAttribute("aria-expanded", false);
  button.onclick = () => {
    if (panel) panel.hidden = !panel.hidden;
    else {
      panel = patternOf(name.dataset, labelsOf(block));
      name.closest(TAG + ">*").after(panel);
    }
    button.setAttribute("aria-expanded", !panel.hidden);
  };
  name.append(button);
}
