// Keeps a press that was meant for one case from landing on the next, which nobody has seen yet.

const PAUSE_MS = 400;
const BUTTONS = "[class*='st-key-verdict-press-'] button";
const NOTE = "[class*='st-key-verdict-note-'] input";

export default function ({ data }) {
  const guard = (window.casetrailVerdictGuard ??= { shown: null, quietSince: 0 });
  if (guard.shown !== data.shown) {
    guard.shown = data.shown;
    guard.quietSince = performance.now();
  }

  // An event's own time stamp is when the key went down, however busy the page was.
  function letThroughIfMeant(event, isRepeat) {
    if (isRepeat || event.timeStamp < guard.quietSince + PAUSE_MS) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    guard.quietSince = Math.max(guard.quietSince, event.timeStamp);
  }

  function onKey(event) {
    const field = event.composedPath()[0];
    if (field.matches?.(NOTE) && ["Enter", "Escape"].includes(event.key) && !event.isComposing) {
      event.stopImmediatePropagation();
      field.blur(); // which keeps the note, and gives the keys back to the verdicts
    }
    if (field.matches?.("input:not([type=checkbox]), textarea") || event.ctrlKey || event.metaKey) return;
    if (data.keys.includes(event.key?.toUpperCase())) letThroughIfMeant(event, event.repeat);
  }

  function onClick(event) {
    if (event.target.closest?.(BUTTONS)) letThroughIfMeant(event, false);
  }

  guard.listening?.abort();
  const listening = (guard.listening = new AbortController());
  window.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  window.addEventListener("click", onClick, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
