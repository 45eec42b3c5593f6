// <vachaka-verse>, which turns a block's link to its mp3 into a button.

function nameButton(block) {
  const button = find(block, "play");
  const action = block == current && !audio.paused ? "pause" : "play";
  button?.setAttribute("aria-label", block.labels[action] + ": " + titleOf(block));
}

// Focus moves to the bar, as to a dialog: it is at the far end of the page's tab order.
function start(block, word) {
  select(block);
  if (word) {
    goTo(words.find(({ element }) => element == word).start);
    play();
  } else toggle();
  ui.play.focus({ preventScroll: true });
}

function showOptions(block) {
  select(block);
  showPanel(true);
}

class Block extends HTMLElement {
  connectedCallback() {
    if (this.labels) return;
    this.labels = labelsOf(this);
    const link = find(this, "audio");
    if (link) {
      const button = make("button", "play");
      button.onclick = () => start(this);
      link.before(button);
      nameButton(this);
    }
    if (link || this.dataset.scripts) {
      const button = make("button", "more");
      button.onclick = () => showOptions(this);
      setName(button, this.labels.options);
      find(this, "head").append(button);
    }
    findAll(this, "metre").forEach((name) => upgradeMetre(name, this));
    if (choices.script) showScript(this);
    this.addEventListener("keydown", (event) => this == current && onKey(event));
    this.onclick = ({ target }) => {
      // A click that ends a drag over the text is a selection, and not a wish to hear it.
      const selection = getSelection();
      const selecting = !selection.isCollapsed && selection.containsNode(target, true);
      if (target.matches("[data-times]>*") && !selecting) start(this, target);
    };
  }

  // Instant navigation swaps the page's content, and audio would play on without it.
  disconnectedCallback() {
    if (this == current) closeBar();
  }
}

// A block is upgraded only once its children have been parsed.
function define() {
  if (!customElements.get(TAG)) customElements.define(TAG, Block);
}

if (document.readyState == "loading") addEventListener("DOMContentLoaded", define);
else define();
