// What the other files share. The plugin puts ENGLISH (the labels) and CONTROLS (the bar's
// markup) before this, and wraps them all in one function.

const TAG = "vachaka-verse";
const root = document.documentElement;

// The block that the bar is showing, and the bar's parts by name.
let current;
let ui;

const find = (parent, name) => parent.querySelector(".vachaka-" + name);
const findAll = (parent, name) => [...parent.querySelectorAll(".vachaka-" + name)];
const allBlocks = () => [...document.querySelectorAll(TAG)];
const labelsOf = (block) => ({ ...ENGLISH, ...JSON.parse(block.dataset.labels || "{}") });
const linesOf = (block) => [...block.querySelectorAll("[data-times]")];

function make(tag, name, ...children) {
  const element = document.createElement(tag);
  element.className = "vachaka-" + name;
  element.append(...children);
  return element;
}

function setName(element, name) {
  element.title = name;
  element.setAttribute("aria-label", name);
}

// Writing the same text again would cost a layout on every frame.
function setText(element, text) {
  if (element.textContent != text) element.textContent = text;
}

function opening(line) {
  const words = line.textContent.trim().split(/\s+/);
  return words.slice(0, 3).join(" ") + (words[3] ? " …" : "");
}

const titleOf = (block) => find(block, "title")?.textContent || opening(find(block, "line"));

// Storage throws where the reader has blocked it; a choice then lasts as long as the page.
const choices = {};
try {
  Object.assign(choices, JSON.parse(localStorage.vachaka));
} catch {}

function remember(name, value) {
  choices[name] = value;
  try {
    localStorage.vachaka = JSON.stringify(choices);
  } catch {}
}
