// Tries variants of the reproducer on the edited compiler.
import type { Focus } from '../../analysis/search/focus';
import type { Session } from '../../analysis/session';
import type { FixResult } from '../../base/protocol/operations';
import type { Random } from '../../base/random';
import { variantsOf } from '../../ir/variants';
import { isBad, type Assessor } from './assessor';

type Exploration = NonNullable<FixResult['variants']>;

const secondsToJudge = 3;

/** Looks for the next bug: variants of the guilty pass's input that the edited compiler gets wrong. */
export async function explore(
  { stage, judge }: Focus,
  count: number,
  assessor: Assessor,
  random: Random,
  session: Session,
): Promise<Exploration> {
  const variants = variantsOf(stage.input, count, random);
  const results = await session.runner.map(variants, async ({ description, text }, index) => {
    session.host.progress({ stage: 'Trying variants of the reproducer', fraction: index / variants.length });
    if (assessor.hangsOften) return [];
    const compiled = await assessor.after.compile({ input: text });
    const now = await assessor.assess(compiled, secondsToJudge);
    if (now.status === 'refused') return [];
    if (!isBad(now)) return [{ ...now, description, text }];
    const old = await stage.compile({ input: text });
    const then = old.output === undefined ? undefined : await assessor.correctness(old, secondsToJudge);
    const isSameCrash = compiled.crash !== undefined && compiled.crash.signature === judge.crash?.signature;
    const isNew = then?.status === 'right' || (then?.status === 'unjudged' && now.status !== 'wrong');
    return [{ ...now, description, text, cause: isNew ? 'edit' : isSameCrash ? 'same-bug' : 'unknown' } as const];
  });
  const tried = results.flat();
  const failing = tried.flatMap((variant) => ('cause' in variant ? variant : []));
  return { total: tried.length, failing };
}
