// The script switch. Words keep their elements, so the highlight carries on through a change.

const scriptsOf = (block) => (block.scripts ??= JSON.parse(block.dataset.scripts || "{}"));

function segmentsOf(line) {
  const segments = [""];
  for (const node of line.childNodes) {
    if (node.tagName) segments.push(node.textContent, "");
    else segments[segments.length - 1] += node.textContent;
  }
  return segments;
}

function showScript(block) {
  const scripts = scriptsOf(block);
  const [typed] = Object.keys(scripts);
  const name = scripts[choices.script] ? choices.script : typed;
  if (name == (block.script ?? typed)) return;
  const lines = findAll(block, "line");
  scripts[typed][1] ??= lines.map(segmentsOf);
  const [lang, texts] = scripts[name];
  block.script = name;
  lines.forEach((line, index) => {
    const words = [...line.children];
    line.lang = lang;
    line.replaceChildren(
      ...texts[index].map((text, at) => {
        if (at % 2 == 0) return text;
        words[at >> 1].textContent = text;
        return words[at >> 1];
      }),
    );
  });
  nameButton(block);
}

function chooseScript(name) {
  const top = () => current.getBoundingClientRect().top;
  const before = top();
  remember("script", name);
  allBlocks().forEach(showScript);
  scrollBy({ top: top() - before, behavior: "instant" });
}

// The browser knows each script's name in the reader's language. Romanisations go by their own,
// as do Assamese, which shares Bengali's code, and the scripts that the browser has no name for.
function scriptName(name, lang) {
  const code = lang.slice(3);
  if (code == "Latn") return name.toUpperCase();
  const known = new Intl.DisplayNames([], { type: "script" }).of(code);
  return known == code || name == "assamese" ? name[0].toUpperCase() + name.slice(1) : known;
}
