// Says whether a case still fails.
import { resolve } from 'node:path';
import { detectWrongCode } from '../../analysis/judges';
import type { Verdict } from '../../analysis/judges/judge';
import { checkByRunning } from '../../analysis/reduce/failure-checks';
import { sourceCheck } from '../../analysis/reduce/source-check';
import { reproduce } from '../../analysis/reproduce';
import { sameFailureIn, type KnownFailure } from '../../analysis/reproduce/same-failure';
import { blamesProgram } from '../../analysis/rule-out/doubt';
import type { Session } from '../../analysis/session';
import { openChain } from '../../analysis/stages/open';
import { isCode, wordsOf } from '../../base/diagnostics';
import { errorOf, FaultlineError } from '../../base/diagnostics/errors';
import type { Host, IsolateRequest, VerdictRequest } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { compilerNamed, components, families } from '../../components';
import { reportIn } from '../../input/case/from-report';
import { isBitcode, readInputFile } from '../../input/decode';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import { readCase, type Case } from '../case';
import { withSession } from '../session';
import { bringUpToDate, contextOf } from '../toolchains/building';
import { isPrepared } from '../toolchains/catalogue';
import { currentBaseline, lookUp, toolchainOf } from '../toolchains/resolve';

/** Whether a case fails. A report stands for its own failure, and any other input for any failure. */
export async function verdict(request: VerdictRequest, host: Host): Promise<Verdict> {
  const theCase = await readCase(request, host);
  const report = await reportOf(request);
  if (request.candidate !== undefined && !report) throw errorOf('needs-report', { what: 'Judging another file' });
  return withSession(theCase, host, async (session) => {
    const [reproducer] = theCase.candidates;
    const toolchain =
      request.tools === undefined
        ? await currentTools(theCase, host)
        : await families[compilerNamed(reproducer!.compiler).family].toolsIn(
            resolve(request.tools),
            reproducer!,
            session.runner,
          );
    if (!report) return anyFailure(theCase, toolchain, session);
    const known = knownFailure(report);
    if (request.candidate === undefined) return sameFailureIn(reproducer!, toolchain, known, session);
    const content = await readInputFile(request.candidate);
    if (!isC(reproducer!.language)) return smallerIr(reproducer!, content, toolchain, known, session);
    return sourceCheck({ reproducer: reproducer!, args: reproducer!.args ?? [], toolchain }, known, session)(content);
  });
}

export const reportOf = async ({ source }: IsolateRequest) => ('report' in source ? source.report : reportIn(source));

export function knownFailure({ failure, toolchain, steps, explanation }: Report): KnownFailure {
  return {
    failure,
    toolchain: toolchain.id,
    isInFrontEnd: !!explanation?.source,
    isLiteral: steps.length === 1 && steps[0]!.name === 'clang',
  };
}

/** Where the tools cannot be brought up to date, this throws rather than settle for stale ones. */
export async function currentTools({ candidates: [reproducer], toolchain: id, baseline, jobs }: Case, host: Host) {
  const { compiler, laterStages } = reproducer!;
  const entry = await lookUp({ id, family: compilerNamed(compiler).family }, host);
  if (!isPrepared(entry)) return entry;
  if (baseline) return currentBaseline(entry, host);
  const only = laterStages?.length ? undefined : components.find((component) => component.compiler === compiler)?.tool;
  return toolchainOf(await bringUpToDate(entry, { ...contextOf(entry, host, jobs), only }));
}

async function anyFailure({ candidates }: Case, toolchain: Toolchain, session: Session): Promise<Verdict> {
  try {
    const { judge, diagnostics } = await reproduce(candidates, session, toolchain);
    const doubt = diagnostics.find(blamesProgram);
    return doubt && !session.judging.anyway
      ? { outcome: 'other', summary: wordsOf(doubt) }
      : { outcome: 'fail', summary: judge.failure.summary };
  } catch (error) {
    if (!(error instanceof FaultlineError) || !isCode(error.diagnostic, 'not-reproduced')) throw error;
    const { finding, checked = [], caveats } = error.diagnostic.data;
    return {
      outcome: 'pass',
      summary: [finding, checked, caveats]
        .flat()
        .map((it) => wordsOf(it))
        .join(' '),
    };
  }
}

/** A program in IR has no sanitizers, so it is held to what `reduce` holds it to. */
async function smallerIr(
  original: Reproducer,
  content: Buffer,
  toolchain: Toolchain,
  known: KnownFailure,
  session: Session,
): Promise<Verdict> {
  const candidate = {
    ...original,
    content,
    language: original.language === 'bc' && !isBitcode(content) ? ('ll' as const) : original.language,
  };
  const found = await sameFailureIn(candidate, toolchain, known, session);
  if (found.outcome !== 'fail' || known.failure.kind !== 'miscompilation') return found;
  const [whole, smaller] = await Promise.all(
    [original, candidate].map((it) => openChain(it, it.args ?? [], toolchain, session)),
  );
  const diagnosis = await detectWrongCode(smaller!.whole, await smaller!.whole.compile({}), session);
  if (!('judge' in diagnosis) || !diagnosis.judge.runsProgram) return found;
  const check = await checkByRunning(whole!.first, diagnosis.judge, session);
  if (await check(smaller!.first)) return found;
  return { outcome: 'other', summary: 'Unoptimised, it does not behave as the original does, so it may be undefined.' };
}
