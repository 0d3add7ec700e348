// Draws the explanation: the wrong changes and the decisive branches.
import type { DecisiveBranch } from '../server/base/protocol/explanation';
import type { PanelStory } from '../server/base/protocol/panel';
import { effectOnTests } from '../server/base/text/explanation-text';
import { counted } from '../server/base/text/phrases';
import { send } from './editor';
import { debugLink, lineLink, sourceLink } from './source-link';
import { element, folded, link, type Box } from './toolkit';

const signs = { created: '+', changed: '~', replaced: '−', erased: '−', handled: '▸' };

/** What the guilty step did wrong, and the lines of the compiler that did it. */
export function drawStory(box: Box, story: PanelStory | undefined): void {
  if (!story) return;
  element(box, 'h3', undefined, 'What went wrong');
  const inputs = story.inputs.map(({ name, value }) => `${name} = ${value}`);
  if (inputs.length > 0) element(box, 'p', 'inputs code', inputs.join(', ')).attr('title', inputs.join('\n'));
  const list = element(box, 'ol', 'changes');
  for (const [first, ...details] of story.inSource ?? []) {
    const item = element(list, 'li');
    element(item, 'div', 'row', first);
    for (const detail of details) element(item, 'div', 'row code muted', detail);
  }
  // The likeliest change gets its callers too. More would push the rest of the story out of sight.
  story.changes.forEach((change, at) => drawChange(element(list, 'li'), change, at === 0 ? 3 : 1));
  for (const { text, kind, places } of story.findings ?? []) {
    const item = element(list, 'li').classed('wrong', !['true-answers', 'held-object', 'input'].includes(kind));
    element(item, 'div', 'finding', text);
    for (const place of places) sourceLink(row(item, place.role).classed('origin', true), place);
  }
  for (const { text, ...place } of story.patterns ?? []) lineLink(row(box, 'pattern').attr('title', text), place);
  const all = story.changeCount > story.changes.length ? `, with all ${story.changeCount} changes` : '';
  link(box, story.changeCount > 0 ? `Open the diff${all}` : 'Open the code', () => send({ type: 'change', index: 0 }));
  drawTransforms(box, story.transforms);
}

function drawTransforms(box: Box, transforms: PanelStory['transforms']): void {
  if (transforms.length === 0) return;
  const list = element(
    folded(box, `Inside the vectoriser: ${counted(transforms.length, 'transform')}`),
    'ol',
    'transforms',
  );
  transforms.forEach(({ isUnfinished, ...place }, index) => {
    const item = element(list, 'li', 'row');
    sourceLink(item, place);
    link(item, isUnfinished ? 'fails on this input' : 'before ↔ after', () => send({ type: 'transform', index }));
  });
}

function drawChange(item: Box, change: PanelStory['changes'][number], frames: number): void {
  const { kind, text, was, by, wrong, why, origin, index } = change;
  const head = element(item.classed('wrong', wrong), 'div', 'instruction');
  link(head, `${signs[kind]} ${text.trim()}`, () => send({ type: 'change', index }))
    .classed('code', true)
    .attr('title', 'Show it in the diff');
  if (wrong) element(head, 'span', 'why', why ?? 'wrong');
  if (was) element(row(item, 'was'), 'span', 'code', was.trim());
  if (by) element(row(item, 'became'), 'span', 'code', by.trim());
  origin.slice(0, frames).forEach((frame, depth) => {
    const line = row(item, depth === 0 ? `${kind} by` : 'for').classed('origin', true);
    sourceLink(line, frame);
    debugLink(line, frame);
  });
}

function row(parent: Box, lead: string): Box {
  const made = element(parent, 'div', 'row');
  element(made, 'span', 'lead muted', lead);
  return made;
}

export function drawBranches(box: Box, branches: DecisiveBranch[]): void {
  if (branches.length === 0) return;
  const heading = element(box, 'h3', undefined, 'Decisive branches');
  element(heading, 'small', undefined, 'the failure disappears when one is inverted');
  const list = element(box, 'ol', 'branches');
  for (const branch of branches) {
    const item = element(list, 'li');
    const head = element(item, 'div', 'row');
    sourceLink(head, branch);
    debugLink(head, branch);
    if (!branch.condition) continue;
    const condition = element(item, 'p', 'condition');
    element(condition, 'span', 'code', branch.condition);
    if (branch.was !== undefined) element(condition, 'strong', undefined, ` was ${branch.was}`);
    if (branch.tests) element(item, 'p', 'muted', `The failure disappears, ${effectOnTests(branch.tests)}.`);
  }
}
