// Keeps a page current, says so when it cannot, and copies remedies. Every page can be read without it.
"use strict";

const POLL_MILLIS = 1000;
const LONGEST_PAUSE_MILLIS = 10_000;
const ANSWER_MILLIS = 3000;
const PAGE_MILLIS = 30_000;

let currentAt = new Date();
let pointerIsDown = false;

function live(page = document) {
  return page.getElementById("live");
}

/** With a reason, the page is out of date. The bar that says so stays in view. */
function show(state, reason) {
  const pulse = document.getElementById("pulse");
  pulse.className = reason ? "off" : state === "Live" ? "on" : "";
  pulse.textContent = state;
  const notice = document.getElementById("staleness");
  const text = reason ? `${reason} This page shows what was known at ${currentAt.toISOString().slice(11, 19)} UTC.` : "";
  if (notice.textContent !== text) {
    notice.textContent = text;
  }
  notice.hidden = !reason;
  document.body.classList.toggle("stale", Boolean(reason));
}

function readerIsSelecting() {
  const selection = getSelection();
  return !selection.isCollapsed && live().contains(selection.anchorNode);
}

function patchWith(fresh) {
  fresh.querySelectorAll("[id^=row-]").forEach(row => {
    const known = document.getElementById(row.id);
    row.classList.toggle("new", !known || known.classList.contains("new"));
  });
  const focused = document.activeElement;
  Idiomorph.morph(live(), fresh);
  // A row that has moved has lost the focus.
  if (focused.isConnected && document.activeElement !== focused) {
    focused.focus({ preventScroll: true });
  }
}

/** Returns how long the page itself took to come, if it was asked for. */
async function renew() {
  const changes = await fetch("/changes", { signal: AbortSignal.timeout(ANSWER_MILLIS) });
  if (changes.status === 401) {
    show("Signed out", "Your sign-in has ended: reload the page to sign in again.");
    return 0;
  }
  if (!changes.ok) {
    throw new Error(changes.statusText);
  }
  let took = 0;
  if (await changes.text() !== live().dataset.version) {
    if (readerIsSelecting()) {
      show("Paused");
      return 0;
    }
    const began = performance.now();
    const slow = setTimeout(() => show("Waiting", "audit-svc is slow to answer."), ANSWER_MILLIS);
    const page = await fetch(location.href, { signal: AbortSignal.timeout(PAGE_MILLIS) })
      .then(answer => answer.text())
      .finally(() => clearTimeout(slow));
    took = performance.now() - began;
    // Between a press and its release, a row that moved would swallow the click.
    if (pointerIsDown) {
      return 0;
    }
    patchWith(live(new DOMParser().parseFromString(page, "text/html")));
  }
  if (live().dataset.behind === "true") {
    show("Behind", "audit-svc cannot follow the audit topic.");
  } else {
    currentAt = new Date();
    show("Live");
  }
  return took;
}

async function keepCurrent() {
  const took = document.hidden ? 0 : await renew().catch(() => show("Offline", "audit-svc does not answer."));
  // A slow search is asked for less often, so that an open tab cannot keep the store busy.
  setTimeout(keepCurrent, Math.min(LONGEST_PAUSE_MILLIS, Math.max(POLL_MILLIS, 5 * (took ?? 0))));
}

async function copy(button) {
  const remedy = button.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(remedy.innerText);
    button.textContent = "Copied";
  } catch {
    // Without TLS or loopback a page has no clipboard.
    getSelection().selectAllChildren(remedy);
    button.textContent = "Press Ctrl-C";
  }
}

for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(type, () => pointerIsDown = type === "pointerdown");
}

// After Back, the browser would show what was typed last, and not the filters that this page has applied.
addEventListener("pageshow", event => {
  if (event.persisted) {
    document.querySelector("form.filters")?.reset();
  }
});

document.addEventListener("click", event => {
  if (event.target.matches("button.copy")) {
    copy(event.target);
  }
});

document.querySelector("form.filters")?.addEventListener("formdata", ({ formData }) => {
  const filled = [...formData].filter(([, value]) => value !== "");
  [...formData.keys()].forEach(name => formData.delete(name));
  filled.forEach(([name, value]) => formData.append(name, value));
});

if (live()) {
  keepCurrent();
}
