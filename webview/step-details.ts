import type { PanelSuspect } from '../server/protocol/panel';
import { send } from './editor';
import type { Row } from './layout';
import { roles } from './roles';
import { sourceLink } from './source-link';
import { button, checkbox, element, type Box } from './toolkit';

export interface StepDetails {
  row?: Row;
  suspects: PanelSuspect[];
  showsFailure: boolean;
  limitsHeat: boolean;
}

const outcomes = { pass: 'the failure goes away', fail: 'the failure stays', other: 'something else goes wrong' };

export function drawStepDetails(box: Box, { row, suspects, showsFailure, limitsHeat }: StepDetails): void {
  if (!row) return void element(box, 'p', 'muted', 'Choose a step to see what it does to the failure.');
  const role = roles[row.role];
  const heading = element(box, 'h2', 'step-title');
  element(heading, 'span', 'name', row.name);
  element(heading, 'span', `tag ${row.role}`, row.role === 'pruned' ? role.label : `${role.mark} ${role.label}`);
  element(box, 'p', 'muted path', [`Step ${row.number}:`, [...row.nesting, row.text].join(' › ')].join(' '));
  element(box, 'p', undefined, `${role.meaning}${showsFailure ? ' The failure first shows here.' : ''}`);

  if (row.without && row.role !== 'pruned') {
    const without = element(box, 'p', 'without');
    element(without, 'strong', undefined, `Without it, ${outcomes[row.without.outcome]}. `);
    element(without, 'span', undefined, row.without.summary);
  }

  const actions = element(box, 'div', 'actions');
  button(actions, 'Compare Before and After', () => send({ type: 'diff', step: row.id }), 'primary');
  if (suspects.length === 0) return;
  const limit = checkbox(actions, "Only this step's heat", (checked) => {
    if (checked !== limitsHeat) send({ type: 'limitHeat', step: checked ? row.id : undefined });
  });
  limit.checked = limitsHeat;

  element(box, 'h3', undefined, 'Suspects in this step');
  const list = element(box, 'ol', 'suspects');
  for (const suspect of suspects) {
    const item = element(list, 'li').attr('title', suspect.reasons.join('\n'));
    element(item, 'span', 'rank', `#${suspect.rank}`);
    sourceLink(item, suspect);
  }
}
