// Draws the details of the selected step.
import type { Checkbox } from '@vscode/webview-ui-toolkit';
import type { PanelFunction } from '../server/base/protocol/panel';
import { send } from './editor';
import { drawFunctions } from './functions';
import { roles, type Row } from './layout';
import { button, checkbox, element, section, type Box } from './toolkit';

interface Details {
  row?: Row;
  /** Absent where the step has no ranking of its own. */
  functions?: PanelFunction[];
  showsFailure: boolean;
  /** The compiler crashes or hangs before it. */
  neverRan: boolean;
}

const outcomes = { pass: 'the failure goes away', fail: 'the failure stays', other: 'something else goes wrong' };

/** The chosen step: its role, and what happens without it. */
export function addStepDetails(parent: Box): (details: Details, heatStep: number | undefined) => void {
  let limit: Checkbox | undefined;
  let limitsHeat = false;
  const redraw = section(parent, draw);

  function draw(box: Box, { row, functions, showsFailure, neverRan }: Details): void {
    limit = undefined;
    if (!row) return void element(box, 'p', 'muted', 'Choose a step to see what it does to the failure.');
    const role = roles[row.role];
    const heading = element(box, 'h2', 'step-title');
    element(heading, 'span', 'name', row.name);
    element(heading, 'span', `tag ${row.role}`, row.role === 'pruned' ? role.label : `${role.mark} ${role.label}`);
    const path = `Step ${row.number}: ${[...row.nesting, row.text].join(' › ')}`;
    element(box, 'p', 'muted path', row.className ? `${path} · ${row.className}` : path);
    if (neverRan) return void element(box, 'p', undefined, 'This step never ran: the failure comes before it.');
    element(box, 'p', undefined, `${role.meaning}${showsFailure ? ' The failure first shows here.' : ''}`);

    if (row.without && row.role !== 'pruned') {
      const without = element(box, 'p', 'without');
      element(without, 'strong', undefined, `Among the causal steps, ${outcomes[row.without.outcome]} without it. `);
      const caveat = row.causal ? ' In the whole pipeline, a pruned step may do its work instead.' : '';
      element(without, 'span', undefined, `${row.without.summary}${caveat}`);
    }

    const actions = element(box, 'div', 'actions');
    button(actions, 'Compare Before and After', () => send({ type: 'diff', step: row.id }), 'primary');
    if (!functions?.length) return;
    limit = checkbox(actions, "Only this step's heat", (checked) => {
      if (checked !== limitsHeat) send({ type: 'limitHeat', step: checked ? row.id : undefined });
    });
    drawFunctions(box, 'Suspects in this step', { functions });
  }

  return (details, heatStep) => {
    limitsHeat = details.row !== undefined && details.row.id === heatStep;
    redraw(details);
    // Set in place, since a redraw would take the keyboard's focus from it.
    if (limit) limit.checked = limitsHeat;
  };
}
