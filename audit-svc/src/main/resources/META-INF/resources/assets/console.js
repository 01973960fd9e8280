// Keeps a page current, and copies fixes. Every page can be read without it.
"use strict";

const POLL_MILLIS = 1000;

function live(page = document) {
  return page.getElementById("live");
}

function showPulse(state, text) {
  const pulse = document.getElementById("pulse");
  pulse.className = state;
  pulse.textContent = text;
}

function readerIsSelecting() {
  const selection = getSelection();
  return !selection.isCollapsed && live().contains(selection.anchorNode);
}

function replaceWith(fresh) {
  const known = new Set([...live().querySelectorAll("[data-key]")].map(row => row.dataset.key));
  fresh.querySelectorAll("[data-key]").forEach(row => row.classList.toggle("new", !known.has(row.dataset.key)));
  const focused = live().contains(document.activeElement) ? document.activeElement.getAttribute("href") : null;
  live().replaceWith(fresh);
  if (focused) {
    fresh.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
}

async function renew() {
  const changes = await fetch("/changes");
  if (!changes.ok) {
    return showPulse("off", changes.status === 401 ? "Signed out" : "Offline");
  }
  if (readerIsSelecting()) {
    return showPulse("", "Paused");
  }
  if (await changes.text() !== live().dataset.version) {
    const page = await fetch(location.href);
    replaceWith(live(new DOMParser().parseFromString(await page.text(), "text/html")));
  }
  showPulse("on", "Live");
}

async function keepCurrent() {
  const began = performance.now();
  if (!document.hidden) {
    await renew().catch(() => showPulse("off", "Offline"));
  }
  // A slow search is asked for less often, so that an open tab cannot keep the store busy.
  setTimeout(keepCurrent, Math.max(POLL_MILLIS, 5 * (performance.now() - began)));
}

async function copy(button) {
  const fix = button.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(fix.textContent);
    button.textContent = "Copied";
  } catch {
    // Without TLS or loopback a page has no clipboard.
    getSelection().selectAllChildren(fix);
    button.textContent = "Press Ctrl-C";
  }
}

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
