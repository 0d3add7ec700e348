import { GccStage } from '../../compilers/gcc/stage';
import { DriverStage } from '../../compilers/llvm/driver-stage';
import { LlcStage } from '../../compilers/llvm/llc-stage';
import { LinkStage } from '../../compilers/llvm/lto-link';
import { OptStage } from '../../compilers/llvm/opt-stage';
import { WholeBuildStage } from '../../compilers/llvm/whole-build';
import type { Stage } from '../../compilers/types';
import type { Judge } from '../../judges/judge';
import type { Session } from '../../session';
import { focusInGcc } from './gcc';
import { focusInLlc } from './llc';
import { focusInOpt } from './opt';
import type { Focus, Pruned } from './types';

const driverNotes = {
  'front end':
    "This is a failure of clang's front end, before any pass runs. The front end is not instrumented, so start from the stack.",
  clang:
    'The failure shows under clang, but not when opt and llc run the same passes, so it has no finer steps and no heat.',
};
const linkNote =
  'The failure is there once the linker has joined the modules, before any link-time pass. The linker is not instrumented, so there is no heat. Check that the files agree on their declarations.';

/** Goes from the causal steps to the guilty one. Each tool gives other means to do so. */
export async function focusOn(stage: Stage, pruned: Pruned, judge: Judge, session: Session): Promise<Focus> {
  if (stage instanceof OptStage) return focusInOpt(stage, pruned, judge);
  if (stage instanceof LlcStage) return focusInLlc(stage, pruned, judge);
  if (stage instanceof GccStage) return focusInGcc(stage, pruned, judge);
  if (stage instanceof DriverStage) session.notes.add(driverNotes[stage.part]);
  if (stage instanceof WholeBuildStage) session.notes.add(driverNotes.clang);
  if (stage instanceof LinkStage) session.notes.add(linkNote);
  const last = pruned.causal.at(-1) ?? stage.steps.at(-1)!.id;
  return { guilty: [last], firstShownAt: last, stage, judge };
}
