// Messages about reducing, checking a fix and writing its test.
import type { MergeBase } from '../../protocol/fixes';
import type { Messages, Of, Voice } from '../voice';

type Since = { mergeBase?: MergeBase };
const baseline = ({ mergeBase }: Since, say: Voice) =>
  mergeBase
    ? `${mergeBase.commit.slice(0, 12)}, the merge base with ${mergeBase.upstream}`
    : say.either('the last "faultline prepare"', 'the toolchain was set up');
const reduceBaseline = (say: Voice) => say.either('"faultline reduce --baseline"', '"Reduce Reproducer"');
const noLit = (say: Voice) => say.either('--no-lit', 'the quick check');

export const fixes = {
  note: {
    'reduction-cancelled': () => 'The reduction was cancelled. This is the smallest input that had failed by then.',
    'reducer-stopped': ({ reducer, seconds }: Of<'reducer' | 'seconds'>, say) =>
      `${reducer} was stopped after ${seconds} s. Reduce the result again, or raise ${say.option('timeout')}.`,
    'reducer-failed': ({ reducer, ending }: Of<'reducer' | 'ending'>) =>
      `${reducer} ${ending} before it was done, so the result may not be minimal.`,
    'one-source-reduced': ({ name }: Of<'name'>) => `Only ${name} was reduced, not the other sources.`,
    'reduced-by-running': () =>
      'No judge of IR confirmed this bug, so the IR was reduced by running it. Unoptimised, it still prints and exits as before, but that does not rule out undefined behaviour: read it before you report it.',
    'test-stops-earlier': ({ summary }: Of<'summary'>) =>
      `The test stops where the IR first becomes invalid. Later: ${summary}`,
    'test-is-one-file': () => "The test is one file of the program. To run it, link it with the program's other files.",
    'source-unchanged': (it: Of<'sourceRoot'> & Since, say) =>
      `No source under ${it.sourceRoot} has changed since ${baseline(it, say)}.`,
    'edit-brings-failure': () => 'The reproducer did not fail before the edit, so the edit brings this failure in.',
    'only-reproducer-checked': () =>
      'This build keeps no tools from before the edit, so only the reproducer was checked.',
    'tests-lack-tools': ({ count, tools, commands }: Of<'count'> & { tools: string[]; commands: string[] }) =>
      `${count} of the regression tests did not run, for want of ${tools.join(', ')}. ${commands.length ? `Run ${commands.map((command) => `"${command}"`).join(' and ')}` : 'Install them'}, and check again.`,
    'lit-not-needed': () => 'No regression tests were run, as the edit is refused without them.',
    'no-lit-directory': () => 'No regression tests were run: there is no lit directory for a guilty pass.',
    'all-tests-fail-anyway': () =>
      'Every regression test fails without the edit too, so they say nothing. The log has their output.',
    'some-failures-examined': ({ count }: Of<'count'>) => `Only the first ${count} new failures were examined.`,
    'assertion-may-be-wrong': (_: object, say) =>
      `If the assertion itself was the fault, ${{ terminal: 'say so with --assertion-was-wrong', editor: 'say so when the check asks', model: 'tell the user, who can check with --assertion-was-wrong' }[say.audience]}.`,
    'narrow-the-transform': () => 'Narrow the transform to the cases where it is right, or delete it if it never is.',
    'fix-not-proved': () => 'The fix is tested on these inputs, not proved for others.',
    'output-unjudged': ({ summary }: Of<'summary'>) => `The reproducer's new output could be wrong. ${summary}`,
    'no-witnesses': () => 'No witnesses were found, so a fix that fits only the reproducer would not show.',
    'witnesses-unjudged': ({ count }: Of<'count'>) =>
      `The new output of ${count} of the witnesses could not be judged.`,
    'nothing-to-compare': () => 'There were no other inputs to compare, so a pass that is switched off may not show.',
  },
  'bad-input': {
    'nothing-to-reduce': () =>
      'This failure shows only under clang or its linker, not under opt or llc, so there is no IR test to reduce. "faultline verdict" makes it a test for another reducer.',
    'cannot-write-test': (_: object, say) =>
      `Only LLVM's regression tests for opt and llc can be written. For GCC or clang, ${reduceBaseline(say)} gives the source of one.`,
    'lit-directive': ({ text }: Of<'text'>) =>
      `lit would take ${JSON.stringify(text)} for its own. Take it out of the reproducer, or write the test by hand.`,
  },
  setup: {
    'no-cvise': () => 'Reducing C or C++ needs C-Vise. Install it: apt install cvise.',
    'no-llvm-reduce': ({ toolchain }: Of<'toolchain'>, say) =>
      `Toolchain ${toolchain} has no llvm-reduce. Build it (\`ninja llvm-reduce\`) or install the same version's, and run ${say.prepare('`faultline prepare`')} again.`,
    'no-update-script': ({ path }: Of<'path'>) => `CHECK lines are written by ${path}, which is missing.`,
    'update-script-failed': ({ script, ending, why }: Of<'script' | 'ending' | 'why'>) =>
      `${script} ${ending}.\n${why}`,
    'no-lit': (_: object, say) =>
      `Regression tests need python3 and the checkout's llvm/utils/lit. Use ${noLit(say)} to go without them.`,
    'lit-lacks-tools': ({ missing }: { missing: string[] }, say) =>
      `lit needs ${missing.join(', ')}. Build those targets, install the tools of your system's LLVM, or use ${noLit(say)}.`,
    'lit-failed': ({ ending, why }: Of<'ending' | 'why'>, say) =>
      `lit ${ending}. Use ${noLit(say)} to go without it.\n${why}`,
  },
  'cannot-judge': {
    'cannot-judge-smaller': ({ summary }: Of<'summary'>) =>
      `A smaller program could not be judged, as this one cannot. ${summary}`,
    'no-failure-to-fix': (it: Of<'name'> & Since, say) =>
      `${it.name} does not fail without the edit, so there is no fix to check. Check the flags. The edit is all that has changed since ${baseline(it, say)}. ${it.mergeBase ? 'If a commit of your own brings the bug, put the fix on a branch whose upstream has that commit ("git switch -c fix --track").' : `To start from another point, give the branch an upstream ("git branch -u"), or undo the edit, run ${say.prepare()}, and redo it.`}`,
    'never-seen-to-fail': ({ name }: Of<'name'>) =>
      `${name} passes, but this build keeps no tools from before the edit to show that it ever failed. Give the report that this toolchain made of the failure.`,
    'no-edit': ({ toolchain }: Of<'toolchain'>) =>
      `${toolchain} has no edit, so no test can tell before from after. Make the fix first.`,
    'reduced-test-still-fails': ({ summary }: Of<'summary'>, say) =>
      `The reduced test still fails with the edit, so CHECK lines would record a bug: ${summary} The fix is too narrow, or there is a second bug. ${reduceBaseline(say)} prints that test.`,
    'no-verify-test': (_: object, say) =>
      `No test of the reduced input both fails before the edit and passes after it. Write one by hand for what ${reduceBaseline(say)} prints.`,
    'no-check-lines': ({ script }: Of<'script'>, say) =>
      `No CHECK lines from ${script} both fail before the edit and pass after it. Write them by hand for what ${reduceBaseline(say)} prints.`,
  },
} satisfies Messages;
