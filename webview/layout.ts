// Computes the timeline's rows with their roles, its bands and its label positions, without the DOM.
import type { PanelStep } from '../server/base/protocol/panel';
import type { Step } from '../server/base/protocol/report';
import { counted } from '../server/base/text/phrases';

/** Each role has a shape and a word, so that none is told by colour alone. */
export const roles: Record<Role, { mark: string; label: string; meaning: string }> = {
  guilty: { mark: '◆', label: 'guilty', meaning: 'This step is where things first go wrong.' },
  preparing: { mark: '●', label: 'preparing', meaning: 'This step shapes the input that the guilty step trips on.' },
  causal: { mark: '●', label: 'causal', meaning: 'The failure needs this step.' },
  kept: { mark: '□', label: 'kept', meaning: 'This step cannot be left out, but is not shown to cause the failure.' },
  pruned: { mark: '·', label: 'pruned', meaning: 'The failure is the same without this step.' },
  pending: { mark: '?', label: 'not tried', meaning: 'The search has not decided on this step.' },
};

/** `causal` stands in for `preparing` until some step is known to be guilty. */
export type Role = Step['role'] | 'causal';

export type Row = Pick<PanelStep, 'id' | 'name' | 'text' | 'nesting' | 'causal' | 'without' | 'className'> & {
  /** Its place in the whole sequence, from 1. */
  number: number;
  role: Role;
};

/** A run of neighbouring rows inside one pass manager. */
export interface Band {
  name: string;
  depth: number;
  start: number;
  end: number;
}

export function numbered(steps: PanelStep[]): Row[] {
  const hasVerdict = steps.some(({ role }) => role === 'guilty');
  return steps.map((step, index) => ({
    ...step,
    number: index + 1,
    role: step.causal && !hasVerdict ? 'causal' : step.role,
  }));
}

/** Every word must be in the step's text, role, class or pass managers. `LoopUnroll` finds `loop-unroll` too. */
export function matches(row: Row, search: string): boolean {
  const bare = (text: string) => text.toLowerCase().replace(/[-_]|llvm::/g, '');
  const role = roles[row.role].label;
  const fields = [row.name, row.text, role, row.causal ? 'causal' : '', row.className ?? '', ...row.nesting].map(bare);
  return search.split(/\s+/).every((word) => fields.some((field) => field.includes(bare(word))));
}

/** Zooms about `anchor` if that is in sight, and otherwise about the middle, so that a pan is never thrown away. */
export function zoomed([from, to]: [number, number], span: number, anchor?: number): [number, number] {
  const fixed = anchor !== undefined && anchor >= from && anchor <= to ? anchor : (from + to) / 2;
  const start = fixed - ((fixed - from) / (to - from)) * span;
  return [start, start + span];
}

/** The step to show first: the guilty one, or else where the failure shows, or else the last causal one. */
export function mostTelling(rows: Row[], firstShownAt?: number): Row | undefined {
  return (
    rows.find((row) => row.role === 'guilty') ??
    rows.find((row) => row.id === firstShownAt) ??
    rows.findLast((row) => row.causal)
  );
}

export function bands(rows: Pick<Step, 'nesting'>[]): Band[] {
  const all: Band[] = [];
  let open: Band[] = [];
  rows.forEach(({ nesting }, index) => {
    const closes = open.findIndex((band, depth) => band.name !== nesting[depth]);
    if (closes >= 0) open = open.slice(0, closes);
    for (const name of nesting.slice(open.length)) {
      const band = { name, depth: open.length, start: index, end: index };
      open.push(band);
      all.push(band);
    }
    for (const band of open) band.end = index + 1;
  });
  return all;
}

export interface Label {
  /** The point that it names. */
  x: number;
  width: number;
}

/** Puts labels in lanes without overlap, the earlier ones first. One that finds no room is left out. */
export function placeLabels<T extends Label>(labels: T[], lanes: number, room: number) {
  const gap = 8;
  const placed: (T & { left: number; lane: number })[] = [];
  for (const label of labels) {
    const left = Math.max(0, Math.min(label.x - label.width / 2, room - label.width));
    const clashes = (lane: number) =>
      placed.some(
        (other) =>
          other.lane === lane && left < other.left + other.width + gap && other.left < left + label.width + gap,
      );
    const lane = Array.from({ length: lanes }, (_, index) => index).find((index) => !clashes(index));
    if (lane !== undefined) placed.push({ ...label, left, lane });
  }
  return placed;
}

const order: Role[] = ['guilty', 'preparing', 'causal', 'kept', 'pruned', 'pending'];

/** One sentence on what the search has found. */
export function tally(steps: Row[]): string {
  const found = order.flatMap((role) => {
    const amount = steps.filter((step) => step.role === role).length;
    return amount > 0 ? `${amount} ${roles[role].label}` : [];
  });
  return `${counted(steps.length, 'step')}${found.length > 0 ? `: ${found.join(', ')}` : ''}`;
}
