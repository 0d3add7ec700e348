// Reduces a crash's input before more evidence is gathered on it.
import { Investigation } from './investigation';

const shareOfBudget = 0.4;
// Fewer trials get llvm-reduce nowhere.
const fewestTrials = 50;

/**
 * A smaller input runs less innocent code, and its edits are more often to the point. Only a crash is reduced: wrong
 * code could turn into undefined behaviour, and its verdicts are slow.
 */
export async function onReducedInput(investigation: Investigation): Promise<Investigation | undefined> {
  const { found, toolchain, session, seed, read, diagnostics } = investigation;
  const { stage, judge, wrongChange, clues } = investigation.focus;
  const trials = Math.floor(investigation.budget * shareOfBudget);
  if (!judge.crash || trials < fewestTrials) return undefined;
  const smaller = await stage.reduced?.(trials, async (input) => {
    investigation.budget--;
    return (await judge.trial(stage, { input, probe: { bare: true } })).outcome === 'fail';
  });
  if (!smaller) return undefined;
  const options = { budget: investigation.budget, seed, wrongChange, clues, read, diagnostics };
  return Investigation.start(found, smaller, toolchain, options, session);
}
