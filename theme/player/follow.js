// Scrolling that keeps the lit word in view, and yields to a reader who scrolls.

let followed;
let ownScrollUntil = 0;
let yieldUntil = 0;

function yieldToReader() {
  yieldUntil = performance.now() + 4000;
}

addEventListener("wheel", yieldToReader, { passive: true });
addEventListener("touchmove", yieldToReader, { passive: true });
addEventListener("scroll", () => performance.now() > ownScrollUntil && yieldToReader());

// After the reader asks for a place, the page follows again from wherever it is.
function followAgain() {
  followed = null;
  yieldUntil = 0;
}

function follow(word) {
  const last = followed?.getBoundingClientRect();
  followed = word;
  // A reader who has scrolled the recitation out of sight is left there.
  const inSight = !last || (last.bottom > 0 && last.top < innerHeight);
  if (inSight && performance.now() > yieldUntil) bringIntoView(word);
}

function bringIntoView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const floor = ui.bar.getBoundingClientRect().top;
  // The margins clear a theme's fixed header, and show some of the next line.
  if (top > 64 && bottom < floor - 32) return;
  ownScrollUntil = performance.now() + 1500;
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollTo({
    top: scrollY + top - Math.max(80, floor * 0.35),
    behavior: still ? "instant" : "smooth",
  });
}
