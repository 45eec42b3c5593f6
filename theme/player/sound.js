// The page's one audio element: iOS will not start a second. Times are in milliseconds.

const audio = new Audio();
audio.preload = "none";

// The file to play, which is fetched only once play is pressed, and where it was last sent.
let source;
let sought = 0;

function now() {
  const time = audio.currentTime * 1000;
  // Just after a seek, a clock can read a little earlier than it was set.
  return !audio.readyState || (time < sought && time > sought - 250) ? sought : time;
}

function seek(time) {
  sought = time;
  audio.currentTime = time / 1000;
}

function load(url) {
  const time = now();
  audio.src = url;
  seek(time);
}

function setSource(url) {
  audio.pause();
  URL.revokeObjectURL(audio.src);
  audio.removeAttribute("src");
  audio.load();
  source = url;
  seek(0);
}

function play() {
  if (!audio.src || audio.error) load(source);
  warn();
  audio.play().catch(({ name }) => name == "NotAllowedError" && warn("refused"));
}

function setSpeed(speed) {
  audio.playbackRate = audio.defaultPlaybackRate = speed;
}

audio.onerror = () => {
  audio.pause();
  warn("failed");
};

audio.onloadedmetadata = () => {
  const { src, seekable } = audio;
  const canSeek = seekable.length && seekable.end(0) > 0 && isFinite(audio.duration);
  if (!canSeek && src.startsWith("http")) playCopy(src);
  // Safari can drop a position that was set before the file had loaded.
  else if (Math.abs(audio.currentTime * 1000 - sought) > 250) seek(sought);
};

// A server that ignores Range leaves Chromium unable to seek, except in a copy of the file.
async function playCopy(url) {
  const wanted = !audio.paused;
  const time = sought;
  setSource(url);
  sought = time;
  // An empty file fails to load, which is how the reader hears of a failed fetch.
  const file = await fetch(url).then((response) => response.blob()).catch(() => new Blob());
  if (source != url || audio.src) return;
  load(URL.createObjectURL(file));
  if (wanted) play();
}
