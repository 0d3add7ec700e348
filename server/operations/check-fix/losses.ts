// Judges each function of a test whose output an edit changes, and tells which of them lose an optimisation.
import { compact } from 'lodash-es';
import { withoutComments } from '../../base/cpp-source';
import type { ChangedInput } from '../../base/protocol/operations';
import { shorten } from '../../base/text/phrases';
import { definitionsOf, keepingFunctions } from '../../ir/functions';
import type { Module } from '../../ir/model';
import { readModule } from '../../ir/reader';
import { countLines, withLocalsNumbered } from '../../ir/text';
import type { Assessment } from './assessor';
import { Assessor } from './assessor';
import { distance, notJudged } from './compare';

const mostJudged = 40;
const secondsToJudge = 2;

/** Undefined where no function's text changes. */
export async function changeByFunction(
  old: string,
  now: string,
  assessor: Assessor,
): Promise<Pick<ChangedInput, 'status' | 'summary' | 'lost'> | undefined> {
  const untouched = (await assessor.before.compile({ steps: [] })).output ?? assessor.before.input;
  const modules = [untouched, old, now].map(readModule) as [Module, Module, Module];
  const bodyOf = (module: Module, name: string) =>
    withLocalsNumbered(withoutComments(module.functions.get(name)?.text ?? '')).replace(/ [#!]\d+/g, '');
  const names = definitionsOf(modules[0])
    .map(({ name }) => name)
    .filter((name) => bodyOf(modules[1], name) !== bodyOf(modules[2], name));
  if (names.length === 0) return undefined;
  const lost: string[] = [];
  let worst: Assessment = {
    status: 'right',
    summary: 'Its new output is judged correct, and the old was wrong or no better.',
  };
  for (const [index, name] of names.entries()) {
    const [input, before, after] = modules.map((module) =>
      keepingFunctions(module, compact([module.functions.get(name)])),
    ) as [string, string, string];
    const judged = (output: string) =>
      index < mostJudged ? assessor.refines(input, output, secondsToJudge) : notJudged;
    const [then, next] = [await judged(before), await judged(after)];
    if (next.status === 'wrong' && then.status === 'right') return next;
    if (next.status !== 'right') worst = next.status === 'wrong' ? notJudged : next;
    const [given, was, is] = modules.map((module) => bodyOf(module, name)) as [string, string, string];
    // A vectoriser's output is longer than its input, so less work counts as a loss too.
    const isWorse =
      countLines(was) <= countLines(given)
        ? countLines(is) > countLines(was) || is === given
        : distance(given, is) < distance(given, was) / 2;
    if (isWorse && then.status !== 'wrong') lost.push(name);
  }
  const summary = `It loses an optimisation that was not found wrong, in ${shorten(lost.join(', '), 200)}.`;
  return { ...worst, ...(lost.length > 0 && { lost, summary }) };
}
