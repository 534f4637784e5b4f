// Keeps a page up to date, and shows times in the reader's zone. Every page works without it.
'use strict';

const POLL_MS = 1500;
const HIDDEN_POLL_MS = 20000;
const main = document.querySelector('main');

const clock = new Intl.DateTimeFormat(undefined, {hour: '2-digit', minute: '2-digit'});
const exactClock = new Intl.DateTimeFormat(undefined, {timeStyle: 'medium'});

function day(time, now, names = ['tomorrow', 'today', 'yesterday']) {
  const midnight = date => new Date(date.getFullYear(), date.getMonth(), date.getDate());
  const daysAgo = Math.round((midnight(now) - midnight(time)) / 86400000);
  const year = time.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return names[daysAgo + 1] ?? time.toLocaleDateString('en-GB', {day: 'numeric', month: 'short', year});
}

function age(time, now) {
  const minutes = Math.floor((now - time) / 60000);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

const forms = {
  at: (time, now) => `${day(time, now)} at ${clock.format(time).replace(' ', '\u00a0')}`,
  ago: age,
  stamp: (time, now) => day(time, now) === 'today' ? exactClock.format(time) : `${day(time, now, [])}, ${clock.format(time)}`,
};

function dress() {
  const now = new Date();
  for (const time of main.querySelectorAll('time[data-as]')) {
    const text = forms[time.dataset.as](new Date(time.dateTime), now);
    if (time.textContent !== text) time.textContent = text;
  }
  for (const button of main.querySelectorAll('[data-copies]')) button.hidden = !navigator.clipboard;
}

// Each block as the server sent it. One that has not changed is left alone, with its selection and scrolling.
const sent = new WeakMap([...main.children].map(block => [block, block.outerHTML]));

function show(page) {
  const focused = main.contains(document.activeElement) ? document.activeElement.getAttribute('href') : null;
  const blocks = [...page.querySelector('main').children].map(fresh => {
    const old = [...main.children].find(block => sent.get(block) === fresh.outerHTML);
    if (!old) sent.set(fresh, fresh.outerHTML);
    return old ?? fresh;
  });
  [...main.children].filter(block => !blocks.includes(block)).forEach(block => block.remove());
  blocks.forEach((block, i) => main.children[i] === block || main.insertBefore(block, main.children[i] ?? null));
  if (focused && !main.contains(document.activeElement)) {
    [...main.querySelectorAll('a')].find(link => link.getAttribute('href') === focused)?.focus({preventScroll: true});
  }
  if (document.title !== page.title) {
    document.title = page.title;
    document.getElementById('announcer').textContent = page.title;
  }
  main.dataset.asOf = page.querySelector('main').dataset.asOf ?? '';
  dress();
}

// A page that does not follow the ledger says how old it is.
function report(connected) {
  const live = document.getElementById('live');
  const asOf = main.dataset.asOf;
  const text = !connected ? 'Not connected' : asOf ? `As of ${forms.stamp(new Date(asOf), new Date())}` : 'Live';
  if (live.textContent !== text) live.textContent = text;
  live.className = !connected ? 'bad' : asOf ? 'idle' : 'good';
}

let tag = '"none"';
let timer;

async function poll() {
  timer = undefined;
  try {
    const headers = {'If-None-Match': tag, 'Penstock-Follow': 'true'};
    const response = await fetch(location.href, {headers, signal: AbortSignal.timeout(20000)});
    if (response.status === 401) return location.reload();
    if (response.status !== 304) {
      const page = new DOMParser().parseFromString(await response.text(), 'text/html');
      if (!page.getElementById('announcer')) throw new Error('A proxy has answered');
      if (response.ok && !page.querySelector('main[data-live]')) return location.reload();
      show(page);
      tag = response.headers.get('ETag') ?? '"none"';
    }
    report(true);
  } catch {
    report(false);
  }
  timer = setTimeout(poll, document.hidden ? HIDDEN_POLL_MS : POLL_MS);
}

dress();
setInterval(dress, 10000);

if (main.dataset.live || main.dataset.asOf) report(true);

if (main.dataset.live) {
  timer = setTimeout(poll, POLL_MS / 3);
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden && timer) {
      clearTimeout(timer);
      poll();
    }
  });
}

document.addEventListener('click', async ({target}) => {
  if (target.dataset?.copies) {
    await navigator.clipboard.writeText(document.getElementById(target.dataset.copies).textContent);
    target.textContent = 'Copied';
    setTimeout(() => target.textContent = 'Copy', 2000);
  }
});

// A form shows what its choice would change.
document.addEventListener('change', async ({target}) => {
  if (!target.dataset.previews) return;
  const {name, value} = target;
  document.getElementById(target.dataset.previews)?.replaceChildren('Comparing…');
  const response = await fetch(`${location.pathname}?${new URLSearchParams({[name]: value})}`);
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html').getElementById(target.dataset.previews);
  if (fresh && target.value === value) document.getElementById(target.dataset.previews)?.replaceWith(fresh);
});

// What was typed outlives a sign-in, and is forgotten once it has been recorded.
const form = document.querySelector('form[data-drafts]');
if (form) {
  const typed = [...form.querySelectorAll('textarea, select, input:not([type=hidden])')];
  const draft = JSON.parse(sessionStorage.getItem('draft'));
  if (draft?.action === form.action && !form.elements.reason.value) {
    for (const field of typed) {
      field.value = draft.values[field.name];
      field.dispatchEvent(new Event('change', {bubbles: true}));
    }
  }
  form.addEventListener('submit', () => sessionStorage.setItem('draft',
    JSON.stringify({action: form.action, values: Object.fromEntries(typed.map(field => [field.name, field.value]))})));
} else if (!document.querySelector('#sign-in, #trouble')) {
  sessionStorage.removeItem('draft');
}

// A double click must not decide twice.
function enableForms(enabled) {
  for (const button of document.querySelectorAll('form button')) button.disabled = !enabled;
}
document.addEventListener('submit', () => enableForms(false));
window.addEventListener('pageshow', () => enableForms(true));
