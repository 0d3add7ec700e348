// Finds the instruction that a pass was working on when it crashed.
import type { StackFrame } from '../../../toolchain/coverage/types';
import type { Edit } from './edits';
import type { Item } from './listing';
import type { Trace } from './trace';

/** A change that is wrong, and why. */
export interface Blame {
  edit: Edit;
  why: string;
  /** The fault lies in its flags, so whoever set them last is its origin. */
  isFlag?: boolean;
  /** The values that it is blamed for hold poison, or it has undefined behaviour. */
  bringsPoison?: boolean;
}

const perFrame = 0.8;

/** The instruction that most frames of the crash were given, the inner ones counting more, and those frames. */
export function handledAtCrash({ held, before, after }: Trace): { item: Item; frames: StackFrame[] } | undefined {
  const weights = new Map<number, number>();
  held.forEach(({ ids }, depth) => {
    for (const id of new Set(ids)) weights.set(id, (weights.get(id) ?? 0) + perFrame ** depth);
  });
  const [id] = [...weights.keys()]
    .filter((id) => after.items.has(id) || before.items.has(id))
    .sort((a, b) => weights.get(b)! - weights.get(a)!);
  if (id === undefined) return undefined;
  const innermost = held.findIndex(({ ids }) => ids.includes(id));
  return { item: after.items.get(id) ?? before.items.get(id)!, frames: held.slice(innermost).map((it) => it.frame) };
}
