// The panel's entry point, which lays out the page and renders each report.
import './styles/page.css';
import './styles/story.css';
import './styles/chart.css';
import './styles/steps.css';
import { select } from 'd3';
import type { PanelReport, ToPanel } from '../server/base/protocol/panel';
import { Chart } from './chart';
import { freshState, remember, send, state, type ViewState } from './editor';
import { drawOutputs, drawStack } from './failure';
import { drawFunctions, type Suspects } from './functions';
import { addHeader } from './header';
import { matches, mostTelling, numbered, tally, type Row } from './layout';
import { numberLinks } from './source-link';
import { addStepDetails } from './step-details';
import { StepList } from './step-list';
import { drawBranches, drawStory } from './story';
import { button, checkbox, element, section, textField, type Box } from './toolkit';

const body = select<HTMLElement, unknown>(document.body);
const empty = element(body, 'p', 'muted', 'No report is open. Right-click a reproducer to isolate its bug.');
const page = element(body, 'main').attr('hidden', '');
const region = (parent: Box, name: string, label: string) => element(parent, 'section', name).attr('aria-label', label);

const top = element(page, 'header');
const timeline = region(page, 'timeline', 'Pass timeline');
const chart = new Chart(timeline, choose);
const toolbar = element(timeline, 'div', 'toolbar');
const findings = element(page, 'div', 'findings');
const [suspected, happened] = [element(findings, 'div'), element(findings, 'div')];
const showFunctions = section<Suspects>(region(suspected, 'suspects', 'Suspects'), (box, suspects) =>
  drawFunctions(box, 'Suspect functions', suspects),
);
const showStory = section(region(happened, 'story', 'What went wrong'), drawStory);
const showOutputs = section(region(happened, 'outputs', 'The failure'), drawOutputs);
const showBranches = section(region(happened, 'decisive', 'Decisive branches'), drawBranches);
const header = addHeader(top, region(page, 'case', 'The command'));
const counts = element(page, 'p', 'tally muted');
const columns = element(page, 'div', 'columns');
const list = new StepList(element(columns, 'div', 'list'), choose);
const side = element(columns, 'div', 'side');
const showDetails = addStepDetails(region(side, 'details', 'The chosen step'));
const showStack = section(region(side, 'evidence', 'The stack'), drawStack);
const showNotes = section<string[]>(region(side, 'notes', 'Notes'), (box, notes) => {
  if (notes.length === 0) return;
  element(box, 'h3', undefined, 'Notes');
  element(box, 'ul').selectAll('li').data(notes).join('li').text(String);
});

const search = textField(toolbar, 'Search steps', (text) => change({ search: text.trim() }));
const causalOnly = checkbox(toolbar, 'Causal only', (checked) => {
  if (checked !== state.causalOnly) change({ causalOnly: checked, window: [0, 1] });
});
const zoomButtons = element(toolbar, 'div', 'zoom').attr('role', 'group').attr('aria-label', 'Zoom');
const zoomKeys: Record<string, [label: string, title: string, act: () => void]> = {
  '-': ['−', 'Zoom out', () => chart.zoomBy(1 / 2)],
  '+': ['+', 'Zoom in', () => chart.zoomBy(2)],
  '0': ['Fit', 'Show all steps', () => chart.look([0, 1])],
};
for (const key of ['-', '+', '0']) {
  const [label, title, act] = zoomKeys[key]!;
  button(zoomButtons, label, act, 'icon').attr('aria-label', title).attr('title', `${title} (${key})`);
}

let report: PanelReport | undefined;
/** Kept while only the selection moves, as there may be thousands of steps. */
let filtered: ReturnType<typeof filter> | undefined;

function filter({ steps, failure }: PanelReport) {
  const all = numbered(steps);
  const rows = state.causalOnly ? all.filter((row) => row.causal || row.id === failure.firstShownAt) : all;
  const listed = state.search ? rows.filter((row) => matches(row, state.search)) : rows;
  return { all, rows, listed, matching: new Set(listed) };
}

function change(what: Partial<ViewState>): void {
  remember(what);
  if (!('selected' in what)) filtered = undefined;
  render();
}

function choose(row: Row, open: boolean): void {
  change({ selected: row.id });
  chart.bringIntoSight(row.id);
  if (open) send({ type: 'diff', step: row.id });
}

function render(): void {
  empty.attr('hidden', report ? '' : null);
  page.attr('hidden', report ? null : '');
  if (!report) return;
  const { firstShownAt } = report.failure;
  const { all, rows, matching } = (filtered ??= filter(report));
  const row = all.find(({ id }) => id === state.selected) ?? mostTelling(all, firstShownAt);
  const isMatch = (each: Row) => matching.has(each);
  const { listed } = filtered;

  header.show(report);
  counts.text(tally(all));
  chart.show({ rows, selected: row?.id, firstShownAt, isMatch });
  const { failure, story } = report;
  const failing = all.find(({ id }) => id === firstShownAt);
  const isLater = row !== undefined && failing !== undefined && row.number > failing.number;
  const neverRan = isLater && failure.kind !== 'miscompilation' && row.role === 'pruned';
  const functions = row && report.stepFunctions[row.id];
  showDetails({ row, functions, showsFailure: row !== undefined && row === failing, neverRan }, report.heatStep);
  showStory(story);
  showOutputs({ failure, hasStory: story?.changes.some(({ wrong }) => wrong) ?? false });
  showBranches(story?.branches ?? []);
  showFunctions({ functions: report.functions, confidence: report.confidence });
  page.classed('flat', report.confidence?.isFlat ?? false);
  showStack(failure);
  numberLinks(report.moved);
  showNotes(report.notes);
  list.show({ rows: listed, selected: row?.id, firstShownAt });
}

search.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
  if (filtered?.listed[0]) choose(filtered.listed[0], false);
  list.focus();
});

body.on('keydown', (event: KeyboardEvent) => {
  if (event.key === 'Escape' && state.search) {
    search.value = '';
    return change({ search: '' });
  }
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = event.key === '/' ? () => search.focus() : zoomKeys[event.key === '=' ? '+' : event.key]?.[2];
  if (!act) return;
  event.preventDefault();
  act();
});

window.addEventListener('message', ({ data: message }: MessageEvent<ToPanel>) => {
  if (message.type === 'progress') return header.showProgress(message.progress);
  if (message.type !== 'report') return;
  const isFirst = report?.id !== message.report?.id;
  [report, filtered] = [message.report, undefined];
  if (report && report.id !== state.reportId) remember({ ...freshState, reportId: report.id });
  if (search.value?.trim() !== state.search) search.value = state.search;
  causalOnly.checked = state.causalOnly;
  render();
  if (isFirst) window.scrollTo(0, state.scroll);
});
window.addEventListener('scroll', () => report && remember({ scroll: window.scrollY }));
send({ type: 'ready' });
