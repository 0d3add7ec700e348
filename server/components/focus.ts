import { GccStage } from './gcc/stage';
import { DriverStage } from './clang/driver-stage';
import { LlcStage } from './llvm-codegen/stage';
import { LinkStage } from './clang/lto-link';
import { OptStage } from './llvm-opt/stage';
import { WholeBuildStage } from './clang/whole-build';
import type { Stage } from '../analysis/stages/types';
import type { Judge } from '../analysis/judges/judge';
import type { Session } from '../analysis/session';
import { focusInGcc } from './gcc/focus';
import { focusInLlc } from './llvm-codegen/focus';
import { focusInOpt } from './llvm-opt/focus';
import type { Focus, Pruned } from '../analysis/search/focus';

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
