// Follows the recipe or the tree entry that a crash of a vectoriser holds back to where it was made and last changed.
import type { Stage } from '../../../analysis/stages/types';
import type { SourceReader } from '../../../toolchain/coverage/source-text';
import type { StackFrame } from '../../../toolchain/coverage/types';
import type { Found } from './false-answer';
import { inRole } from './false-answer';
import { originOf } from './origin';
import type { Trace } from './trace';

// auto *Wide = new VPWidenRecipe(…)      std::make_unique<TreeEntry>(…)
const allocation = /(?:\bnew\s+|make_unique<)(?:\w+::)?(VP\w*Recipe|VPInstruction\w*|TreeEntry)\b/;
/** These write to an object because of its users or its neighbours. */
const bookkeeping =
  /::(addUser|removeUser|insert(Before|After)?|appendRecipe|eraseFromParent|removeFromParent|move(Before|After))$/;

export async function heldObject(stage: Stage, traced: Trace, read: SourceReader): Promise<Found | undefined> {
  for (const { number, frames } of traced.objects) {
    const [maker] = originOf(frames);
    const type =
      maker &&
      allocation.exec(
        read(maker.path)
          ?.slice(Math.max(0, maker.line - 2), maker.line + 1)
          .join(' ') ?? '',
      )?.[1];
    if (!type) continue;
    const log = (await stage.compile({ ...traced.variant, probe: { origins: true, follow: number } })).origins;
    const known = new Set(traced.events.map(({ frames }) => keyOf(frames)));
    const writes = (log?.events ?? []).filter(({ aspect, frames }) => aspect === 'detail' && !known.has(keyOf(frames)));
    const made = frames.find(({ path }) => path === maker.path)!;
    const last = writes.findLast(({ frames }) => !frames.slice(0, 6).some((frame) => bookkeeping.test(frame.function)));
    const changed = last && !last.frames.some((frame) => frame.block === made.block) ? last.frames : undefined;
    return {
      finding: {
        kind: 'held-object',
        text: `The crashing code works on a ${type}.`,
        places: [...inRole('created by', originOf(frames)), ...inRole('last changed by', originOf(changed))],
      },
      clues: { makers: changed ? [frames, changed] : [frames] },
    };
  }
  return undefined;
}

const keyOf = (frames: StackFrame[]) => frames.map(({ block }) => block).join();
