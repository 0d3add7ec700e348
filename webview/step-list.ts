// The list of steps, which the keyboard can navigate.
import type { Scene } from './chart-marks';
import { roles, type Row } from './layout';
import { element, type Box } from './toolkit';

type ListData = Pick<Scene, 'rows' | 'selected' | 'firstShownAt'>;

const pageRows = 10;
const description = 'Steps. Left and right arrows move between causal steps, and Enter compares before and after.';

/** The innermost pass manager, after the tool or the file where a chain has several. */
function managersOf({ nesting }: Row): string {
  const isOfChain = /^(clang|opt|llc)\b|\./.test(nesting[0] ?? '');
  const shown = nesting.filter((_, depth) => depth === nesting.length - 1 || (depth === 0 && isOfChain));
  return shown.map((name) => name.replace(/<.*/, '')).join(' › ');
}

/** Every step in order, indented by its nesting, as one tab stop. */
export class StepList {
  private readonly list: Box;
  private readonly empty: Box;
  private data: ListData = { rows: [] };

  constructor(
    parent: Box,
    private readonly onChoose: (row: Row, open: boolean) => void,
  ) {
    this.list = element(parent, 'ul', 'steps')
      .attr('role', 'listbox')
      .attr('tabindex', 0)
      .attr('aria-label', description)
      .on('keydown', (event: KeyboardEvent) => this.press(event));
    new ResizeObserver(() => this.scrollToSelected()).observe(this.list.node()!);
    this.empty = element(parent, 'p', 'muted', 'No step matches.').attr('role', 'status');
  }

  show(data: ListData): void {
    const moved = data.selected !== this.data.selected || data.rows.length !== this.data.rows.length;
    if (data.rows !== this.data.rows) this.drawRows(data);
    this.data = data;
    const { rows, selected } = data;
    const number = rows.find((row) => row.id === selected)?.number;
    this.list.select('[aria-selected="true"]').attr('aria-selected', false);
    const current = this.list.select<HTMLElement>(`#step-${number}`).attr('aria-selected', true).node();
    this.list.attr('aria-activedescendant', current?.id ?? null).attr('hidden', rows.length > 0 ? null : '');
    this.empty.attr('hidden', rows.length > 0 ? '' : null);
    if (moved) this.scrollToSelected();
  }

  private drawRows({ rows, firstShownAt }: ListData): void {
    const shows = (row: Row) => (row.id === firstShownAt ? ', the failure first shows here' : '');
    const inside = (row: Row) => (row.nesting.length > 0 ? `, in ${row.nesting.join(', ')}` : '');

    const spoken = (row: Row) => `Step ${row.number}, ${row.name}, ${roles[row.role].label}${shows(row)}${inside(row)}`;
    const items = this.list
      .selectAll<HTMLLIElement, Row>('li')
      .data(rows, (row) => row.number)
      .join((enter) => {
        const item = enter.append('li').attr('role', 'option');
        for (const part of ['number', 'mark', 'name', 'within', 'role']) item.append('span').attr('class', part);
        return item;
      })
      .attr('id', (row) => `step-${row.number}`)
      .attr('class', (row) => row.role)
      .classed('shows-failure', (row) => row.id === firstShownAt)
      .attr('title', (row) => [...row.nesting, row.text].join(' › '))
      .attr('aria-selected', false)
      .attr('aria-label', spoken)
      .on('click', (_, row) => this.onChoose(row, false))
      .on('dblclick', (_, row) => this.onChoose(row, true));
    items.select('.number').text((row) => row.number);
    items
      .select('.mark')
      .text((row) => roles[row.role].mark)
      .style('margin-left', (row) => `${Math.min(row.nesting.length, 6) * 9}px`);
    items.select('.name').text((row) => row.name);
    items.select('.within').text(managersOf);
    items.select('.role').text((row) => roles[row.role].label);
  }

  focus(): void {
    this.list.node()!.focus();
  }

  // scrollIntoView would move the whole page as well.
  private scrollToSelected(): void {
    const list = this.list.node()!;
    const item = list.querySelector<HTMLElement>('[aria-selected="true"]');
    if (!item) return;
    const top = item.offsetTop - list.scrollTop;
    if (top >= 0 && top + item.offsetHeight <= list.clientHeight) return;
    list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  }

  private press(event: KeyboardEvent): void {
    const { rows, selected } = this.data;
    const at = rows.findIndex((row) => row.id === selected);
    const near = (offset: number) => rows[Math.max(0, Math.min(at + offset, rows.length - 1))];
    const targets: Record<string, Row | undefined> = {
      ArrowDown: near(1),
      ArrowUp: near(-1),
      PageDown: near(pageRows),
      PageUp: near(-pageRows),
      Home: rows[0],
      End: rows.at(-1),
      ArrowRight: rows.find((row, index) => index > at && row.causal),
      ArrowLeft: rows.findLast((row, index) => index < at && row.causal),
      Enter: rows[at],
    };
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const target = targets[event.key];
    if (target) this.onChoose(target, event.key === 'Enter');
  }
}
