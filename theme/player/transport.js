// Choosing a block, moving about in it, and going on down the page.

let frame;
let timer;

const playsPage = () => ui.page.getAttribute("aria-pressed") == "true";

function leave() {
  const block = current;
  light();
  setSource();
  lines.forEach(({ element }) => element.removeAttribute("data-ranged"));
  current = null;
  if (block) {
    block.removeAttribute("data-state");
    nameButton(block);
  }
}

function select(block) {
  if (block == current) return;
  leave();
  current = block;
  setSource(find(block, "audio")?.href);
  readTimes(block);
  practiseFrom(0);
  if (!ui) openBar();
  describe();
  warn();
  draw();
}

function goTo(time) {
  // Landing on the very end would count as having played to it.
  time = Math.min(time, current.dataset.ms - 50);
  followAgain();
  seek(time);
  practiseFrom(time);
  draw();
}

function rewind() {
  goTo(ui.repeat.value == "range" ? lines[ui.from.selectedIndex].start : 0);
}

function resume() {
  if (audio.ended) rewind();
  followAgain();
  play();
}

function toggle() {
  if (audio.paused) resume();
  else audio.pause();
}

// Blocks in a closed tab or a folded box are passed over.
function neighbour(direction) {
  const blocks = allBlocks().filter(
    (block) => block == current || (block.dataset.ms && block.checkVisibility?.() != false),
  );
  return blocks[blocks.indexOf(current) + direction];
}

// Go to the line or word before or after this one, which may be in another block.
function step(direction, byWord) {
  const items = () => (byWord ? words : lines);
  const playing = !audio.paused;
  let item = items()[startedBy(items(), now()) + direction];
  if (!item) {
    const block = neighbour(direction);
    if (block) select(block);
    else if (direction > 0) return;
    item = items().at(block && direction < 0 ? -1 : 0);
  }
  goTo(item.start);
  if (playing) play();
}

// Frames are frequent enough for words, but stop in a hidden tab, where the timer takes over.
function tick() {
  cancelAnimationFrame(frame);
  clearTimeout(timer);
  if (!current) return;
  practise();
  draw();
  if (audio.paused) return;
  frame = requestAnimationFrame(tick);
  timer = setTimeout(tick, 30);
}

audio.onplay = audio.onpause = audio.ontimeupdate = tick;

// A browser's own skip buttons move the audio without asking.
audio.onseeking = () => {
  const time = audio.currentTime * 1000;
  if (audio.seeking && Math.abs(time - sought) > 250) goTo(time);
};

audio.onended = () => {
  tick();
  const block = audio.ended && playsPage() && neighbour(1);
  if (block) {
    select(block);
    play();
  }
};
