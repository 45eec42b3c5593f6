// Repeating, and the reader's turn. A turn is the line played again in silence, so it lasts as
// long as the line at any speed, can be paused, and lights the words to keep the reader in time.

// The line being practised, and how often its stretch has been played.
let cursor = 0;
let round = 0;

const rounds = () => (ui.repeat.value ? Math.max(1, Math.floor(ui.times.value)) : 1);
const chosenRange = () => [ui.from.selectedIndex, ui.to.selectedIndex];

function verseAround(at) {
  let [first, last] = [at, at];
  while (first && !lines[first].opens) first--;
  while (lines[last + 1] && !lines[last + 1].opens) last++;
  return [first, last];
}

// The first and last of the lines that are repeated together with this one, if it is repeated.
function stretchAround(at) {
  const mode = ui.repeat.value;
  const [first, last] =
    mode == "range" ? chosenRange() : mode == "verse" ? verseAround(at) : [at, at];
  return mode && first <= at && at <= last ? [first, last] : [];
}

function practiseFrom(time) {
  cursor = lines.filter((line) => line.stop <= time).length;
  round = 0;
  audio.muted = false;
}

function playLine(at, silently = false) {
  cursor = at;
  seek(lines[at].start);
  audio.muted = silently;
  play();
}

function finishLine() {
  const wasTurn = audio.muted;
  if (ui.echo.checked && !wasTurn) return playLine(cursor, true);
  const [first, last] = stretchAround(cursor);
  if (cursor == last) {
    if (++round < rounds()) return playLine(first);
    round = 0;
    if (ui.repeat.value == "range" && !playsPage()) {
      audio.pause();
      seek(lines[first].start);
      return practiseFrom(now());
    }
  }
  cursor++;
  if (wasTurn && lines[cursor]) playLine(cursor);
  else audio.muted = false;
}

function practise() {
  while (lines[cursor] && (audio.ended || (!audio.paused && now() >= lines[cursor].stop))) {
    const line = cursor;
    finishLine();
    if (cursor <= line) break;
  }
}

function practiceStatus() {
  const repeated = lines[cursor] && stretchAround(cursor).length;
  const count = repeated && Math.min(round + 1, rounds()) + "/" + rounds();
  return [audio.muted && ui.labels.turn, count].filter(Boolean).join(" · ");
}

function showPractice() {
  const ranged = ui.repeat.value == "range";
  const [first, last] = chosenRange();
  ui.range.hidden = !ranged;
  ui.times.disabled = !ui.repeat.value;
  ui.options.toggleAttribute("data-on", !!ui.repeat.value || ui.echo.checked || ui.hide.checked);
  root.toggleAttribute("data-vachaka-hide", ui.hide.checked);
  lines.forEach(({ element }, at) => {
    element.toggleAttribute("data-ranged", ranged && first <= at && at <= last);
  });
}

function changePractice({ target }) {
  const [first, last] = chosenRange();
  if (first > last) ui.from.selectedIndex = ui.to.selectedIndex = target.selectedIndex;
  if (target == ui.repeat) {
    round = 0;
    // A range starts out as the verse in hand, so the reader keeps their place in a long block.
    const verse = verseAround(Math.max(0, startedBy(lines, now())));
    [ui.from.selectedIndex, ui.to.selectedIndex] = verse;
  }
  if (ui.repeat.value == "range" && [ui.repeat, ui.from, ui.to].includes(target)) rewind();
  if (target == ui.echo) audio.muted = false;
  if (target == ui.hide) {
    forgetHeard();
    if (audio.ended) rewind();
  }
  showPractice();
  draw();
}
