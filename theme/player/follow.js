// Scrolling that keeps the lit word in view, and yields to a reader who scrolls.

// Where the player last sent the page, and the nearest that the page has come to it.
let goal = 0;
let nearest = -Infinity;

// A reader who has scrolled the recitation out of sight is left there.
let away;
let yieldUntil = 0;

function inSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function aimAt(top) {
  goal = top;
  nearest = Math.abs(scrollY - goal);
}

function yieldToReader() {
  nearest = -Infinity;
  away = current && !inSight(litLine || current);
  yieldUntil = performance.now() + 4000;
}

addEventListener("wheel", yieldToReader, { passive: true });
addEventListener("touchmove", yieldToReader, { passive: true });

// The player's own scrolling, however slow the device, only ever nears its goal.
addEventListener("scroll", () => {
  const distance = Math.abs(scrollY - goal);
  if (distance > nearest + 1) yieldToReader();
  else nearest = Math.min(nearest, distance);
});

// After the reader asks for a place, the page follows again from wherever it is.
function followAgain() {
  away = false;
  yieldUntil = 0;
  if (nearest < 0) aimAt(scrollY);
}

function follow(word) {
  away &&= !inSight(word);
  if (!away && performance.now() > yieldUntil) bringIntoView(word);
}

function bringIntoView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const floor = ui.bar.getBoundingClientRect().top;
  // The margins clear a theme's fixed header, and show some of the next line.
  if (top > 64 && bottom < floor - 32) return;
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  aimAt(scrollY + top - Math.max(80, floor * 0.35));
  scrollTo({ top: goal, behavior: still ? "instant" : "smooth" });
}
