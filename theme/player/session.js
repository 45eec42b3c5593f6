// Lock-screen and headset controls. The browser reads the position from the audio element.

const session = navigator.mediaSession;

const ACTIONS = {
  play: resume,
  pause: () => audio.pause(),
  stop: closeBar,
  previoustrack: () => step(-1),
  nexttrack: () => step(1),
  seekto: ({ seekTime }) => goTo(seekTime * 1000),
};

function setActions(handlers) {
  for (const action in ACTIONS) {
    // A browser throws on an action that it does not know.
    try {
      session.setActionHandler(action, handlers[action] ?? null);
    } catch {}
  }
}

function describeSession(title) {
  if (!session) return;
  const artist = find(current, "voice")?.textContent;
  session.metadata = new MediaMetadata({ title, artist, album: document.title });
}

function closeSession() {
  setActions({});
  if (session) session.metadata = null;
}
