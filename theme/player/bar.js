// The bar at the foot of the window. It is built when a block is chosen, and gone when closed.

const SPEEDS = [0.5, 0.6, 0.75, 0.9, 1, 1.1, 1.25, 1.5];

const clock = (ms) =>
  Math.floor(ms / 60000) + ":" + String(Math.floor(ms / 1000) % 60).padStart(2, 0);

function openBar() {
  const labels = labelsOf(current);
  const dock = make("div", "dock");
  dock.innerHTML = CONTROLS.replace(/{(\w+)}/g, (_, key) =>
    labels[key].replace(/[&<"]/g, (sign) => "&#" + sign.charCodeAt() + ";"),
  );
  ui = { labels, dock, bar: find(dock, "bar") };
  for (const part of dock.querySelectorAll("[data-part]")) {
    ui[part.dataset.part] = part;
    if (part.title) setName(part, part.title);
  }
  ui.speed.append(...SPEEDS.map((speed) => new Option(speed + "×", speed)));
  ui.speed.value = SPEEDS.includes(choices.speed) ? choices.speed : 1;
  setSpeed(ui.speed.value);
  showPanel(false);
  listenToBar();
  dock.append(audio);
  document.body.append(dock);
  setActions(ACTIONS);
}

function closeBar() {
  const block = current;
  const focused = ui.dock.contains(document.activeElement);
  leave();
  closeSession();
  root.removeAttribute("data-vachaka-hide");
  ui.dock.remove();
  ui = null;
  if (focused) (find(block, "play") || find(block, "more")).focus({ preventScroll: true });
}

function listenToBar() {
  ui.play.onclick = toggle;
  ui.previous.onclick = () => step(-1);
  ui.next.onclick = () => step(1);
  ui.close.onclick = closeBar;
  ui.options.onclick = () => showPanel(ui.panel.hidden);
  ui.seek.oninput = () => goTo(+ui.seek.value);
  ui.panel.onchange = changePractice;
  ui.bar.onkeydown = onKey;
  ui.title.onclick = () => {
    followAgain();
    bringIntoView(litLine || current);
  };
  ui.speed.onchange = () => {
    remember("speed", +ui.speed.value);
    setSpeed(choices.speed);
  };
  ui.page.onclick = () => {
    ui.page.setAttribute("aria-pressed", !playsPage());
    if (!playsPage()) return;
    if (audio.ended) select(neighbour(1) || current);
    resume();
  };
  ui.script.onchange = () => {
    chooseScript(ui.script.value);
    describeText(chosenRange());
  };
  ui.link.onclick = () => {
    navigator.clipboard?.writeText(ui.link.href).then(
      () => ui && setText(ui.link, ui.labels.copied),
      () => {},
    );
  };
}

function onKey(event) {
  const { key, target } = event;
  if (!current || event.altKey || event.ctrlKey || event.metaKey) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (key == "Escape") {
    if (ui.panel.hidden) closeBar();
    else {
      showPanel(false);
      ui.options.focus();
    }
  } else if (direction && source && target.matches("button,[type=range]")) {
    step(direction, event.shiftKey || target == ui.seek);
  } else return;
  event.preventDefault();
}

function showPanel(open) {
  ui.panel.hidden = !open;
  ui.options.setAttribute("aria-expanded", open);
  // The panel comes before its button, and a phone would pop a focused menu open.
  if (open) ui.panel.focus({ preventScroll: true });
}

function warn(label) {
  if (ui) setText(ui.alert, ui.labels[label] || "");
}

// Fill the bar in for the current block.
function describe() {
  const scripts = Object.entries(scriptsOf(current));
  const captions = find(current, "captions");
  ui.bar.toggleAttribute("data-silent", !source);
  ui.seek.max = current.dataset.ms;
  ui.estimated.hidden = !("estimated" in current.dataset);
  ui.scripts.hidden = !scripts.length;
  ui.script.replaceChildren(
    ...scripts.map(([name, [lang]]) => {
      return new Option(scriptName(name, lang), name, false, name == current.script);
    }),
  );
  ui.link.href = "#" + current.id;
  setText(ui.link, ui.labels.link);
  ui.audio.href = source || "";
  ui.captions.href = captions?.href || "";
  ui.captions.hidden = !captions;
  describeText([0, lines.length - 1]);
  showPractice();
}

// The parts of the bar that quote the block, and so change with its script.
function describeText(range) {
  const title = titleOf(current);
  setText(ui.title, title);
  ui.title.lang = find(current, "title") ? root.lang : find(current, "line").lang;
  ui.audio.download = title + ".mp3";
  ui.captions.download = title + ".vtt";
  [ui.from, ui.to].forEach((menu, end) => {
    menu.replaceChildren(
      ...lines.map(({ element }, at) => {
        const option = new Option(at + 1 + ". " + opening(element));
        option.lang = element.lang;
        return option;
      }),
    );
    menu.selectedIndex = range[end];
  });
  describeSession(title);
}

function draw() {
  if (!source) return;
  const time = now();
  const elapsed = clock(time) + " / " + clock(current.dataset.ms);
  const state = audio.paused ? "paused" : audio.muted ? "turn" : "playing";
  highlight(time);
  if (current.dataset.state != state) {
    current.dataset.state = ui.bar.dataset.state = state;
    setName(ui.play, ui.labels[audio.paused ? "play" : "pause"]);
    nameButton(current);
  }
  ui.bar.toggleAttribute("data-waiting", !audio.paused && audio.readyState < 3);
  if (audio.paused || Math.abs(ui.seek.value - time) > 80) {
    ui.seek.value = time;
    ui.seek.style.setProperty("--played", (100 * time) / ui.seek.max + "%");
  }
  if (ui.time.textContent != elapsed) ui.seek.setAttribute("aria-valuetext", elapsed);
  setText(ui.time, elapsed);
  // In the breath before a line, the count is still that of the line that is lit.
  const breathing = !audio.paused && cursor && time < lines[cursor]?.start;
  if (!breathing) setText(ui.status, practiceStatus());
}
