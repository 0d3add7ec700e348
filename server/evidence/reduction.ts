import { Investigation } from './investigation';

const shareOfBudget = 0.4;
// Fewer trials get llvm-reduce nowhere.
const fewestTrials = 50;

/**
 * A smaller input runs less innocent code, and its edits are more often to the point. Only a crash is reduced: wrong
 * code could turn into undefined behaviour, and its verdicts are slow.
 */
export async function onReducedInput(investigation: Investigation): Promise<Investigation | undefined> {
  const { found, toolchain, session, seed } = investigation;
  const { subject, oracle } = investigation.focus;
  const trials = Math.floor(investigation.budget * shareOfBudget);
  if (oracle.failure.kind !== 'crash' || trials < fewestTrials) return undefined;
  const smaller = await subject.reduced?.(trials, async (input) => {
    investigation.budget--;
    return (await oracle.trial(subject, { input })).outcome === 'fail';
  });
  if (!smaller) return undefined;
  const focus = { ...found.focus, subject: smaller };
  return Investigation.start({ ...found, focus }, toolchain, { budget: investigation.budget, seed }, session);
}
