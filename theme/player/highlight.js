// The current block's lines and words, and which of them is lit.

let lines = [];
let words = [];
let litWord;
let litLine;
let heard;

// A line that is repeated keeps this much of the breath after it.
const BREATH = 300;

function readTimes(block) {
  words = [];
  lines = linesOf(block).map((element) => {
    const times = element.dataset.times.split(" ").map(Number);
    const line = { element, start: times[0], end: times.pop(), opens: "opens" in element.dataset };
    times.forEach((start, at) => words.push({ element: element.children[at], start, line }));
    return line;
  });
  lines.forEach((line, at) => {
    line.stop = Math.min(line.end + BREATH, lines[at + 1]?.start ?? Infinity);
  });
  heard = null;
}

// The index of the last line or word to have started, or -1.
function startedBy(items, time) {
  const next = items.findIndex((item) => item.start > time);
  return (next < 0 ? items.length : next) - 1;
}

function moveLight(from, to) {
  if (from != to) {
    from?.removeAttribute("aria-current");
    to?.setAttribute("aria-current", true);
  }
  return to;
}

function light(word, line) {
  if (word && word != litWord) follow(word);
  litWord = moveLight(litWord, word);
  litLine = moveLight(litLine, line);
}

function forgetHeard() {
  heard = null;
  for (const word of document.querySelectorAll("[data-heard]")) word.removeAttribute("data-heard");
}

function highlight(time) {
  // A word that is only cued, and has not begun to sound, stays hidden.
  const last = startedBy(words, time - 1);
  if (last !== heard) {
    words.forEach(({ element }, at) => element.toggleAttribute("data-heard", at <= last));
    heard = last;
  }
  const word = audio.ended ? null : words[startedBy(words, time)];
  light(word && time < word.line.end ? word.element : null, word?.line.element);
}
