// The page's frame. Only our own script and styles can run in it, and it can fetch nothing.
import { createHash } from 'node:crypto';
import type { PageData } from './page-data.ts';

export interface PageContent {
  name: string;
  data: PageData;
  briefing: string;
  longMemory: { bytes: number; cap: number };
}

const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const digest = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
const grouped = (amount: number): string => amount.toLocaleString('en');

const card = (id: string, title: string, body = '', aside = ''): string =>
  `<section class="card" id="${id}" aria-labelledby="${id}-title" tabindex="-1">
<div class="card-head"><h2 id="${id}-title">${title}</h2><div class="aside" id="${id}-aside">${aside}</div></div>
<div id="${id}-body">${body}</div>
</section>`;

function longMemoryCard({ bytes, cap }: PageContent['longMemory']): string {
  const bar = `<progress value="${bytes}" max="${cap}" aria-labelledby="long-memory-title"></progress>`;
  return card('long-memory', 'Long memory', '', `${bar} ${grouped(bytes)} of ${grouped(cap)} bytes`);
}

function briefingCard(text: string): string {
  const body = text
    ? `<pre dir="auto">${escapeHtml(text)}</pre>`
    : '<p class="quiet">Memory is empty so far, so the next session is handed nothing.</p>';
  return card('briefing', 'Next briefing', body, `${grouped(text.length)} characters`);
}

export function pageHtml(content: PageContent, { script, style }: { script: string; style: string }): string {
  const { data } = content;
  const name = escapeHtml(content.name);
  const policy = [
    "default-src 'none'",
    `script-src ${digest(script)}`,
    `style-src ${digest(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Carryover">
<title>${name}: memory</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>${name} <span>memory</span></h1>
<nav aria-label="Sections">
<a href="#long-memory">Long memory</a> <a href="#open">Open work</a> <a href="#handoffs">Handoffs</a>
<a href="#days">Days</a> <a href="#decisions">Decisions</a> <a href="#briefing">Briefing</a>
</nav>
<search><input id="query" type="search" placeholder="Search everything" aria-label="Search" aria-keyshortcuts="/" autocomplete="off"><kbd aria-hidden="true">/</kbd></search>
<button id="theme" type="button" aria-label="Switch between light and dark" title="Light or dark"></button>
</header>
<main>
<noscript><p class="card">This page needs JavaScript. <code>carryover log --all</code> prints every item.</p></noscript>
<div id="found" hidden>${card('results', 'Search')}</div>
<div id="overview">
<div class="columns">
${longMemoryCard(content.longMemory)}
<div>${card('open', 'Open work')}${card('handoffs', 'Handoffs')}</div>
</div>
${card('activity', 'Activity')}
<div class="columns">${card('days', 'Days')}${card('decisions', 'Decisions')}</div>
${briefingCard(content.briefing)}
</div>
</main>
<footer>Made by Carryover on ${data.today}; <code>carryover report html</code> renews it.
<span><kbd>/</kbd> search · <kbd>Esc</kbd> back · <kbd>j</kbd> older day · <kbd>k</kbd> newer day</span></footer>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
