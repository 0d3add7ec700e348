// Draws the details of the selected step.
import type { Checkbox } from '@vscode/webview-ui-toolkit';
import type { PanelFunction } from '../server/base/protocol/panel';
import { send } from './editor';
import { drawFunctions } from './functions';
import type { Row } from './layout';
import { roles } from './roles';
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
export class StepDetails {
  private readonly redraw;
  private limit?: Checkbox;
  private limitsHeat = false;

  constructor(parent: Box) {
    this.redraw = section<Details>(parent, (box, details) => this.draw(box, details));
  }

  show(details: Details, heatStep: number | undefined): void {
    this.limitsHeat = details.row !== undefined && details.row.id === heatStep;
    this.redraw(details);
    // Set in place, since a redraw would take the keyboard's focus from it.
    if (this.limit) this.limit.checked = this.limitsHeat;
  }

  private draw(box: Box, { row, functions, showsFailure, neverRan }: Details): void {
    this.limit = undefined;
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
    this.limit = checkbox(actions, "Only this step's heat", (checked) => {
      if (checked !== this.limitsHeat) send({ type: 'limitHeat', step: checked ? row.id : undefined });
    });
    drawFunctions(box, 'Suspects in this step', { functions });
  }
}
