// Explains the regression tests that an edit breaks.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Session } from '../../analysis/session';
import { openChain } from '../../analysis/stages/open';
import { diagnostic } from '../../base/diagnostics';
import { unless } from '../../base/diagnostics/errors';
import type { ChangedInput } from '../../base/protocol/operations';
import { families } from '../../components';
import { readCandidates } from '../../input';
import type { Toolchain } from '../../toolchain/types';
import { Assessor, isBad } from './assessor';
import { changeOf, diffOf } from './compare';
import { changeByFunction } from './losses';

export interface Toolchains {
  before: Toolchain;
  after: Toolchain;
}

const mostExplained = 30;

/** Says why each test now fails, and gives new CHECK lines for those that have only changed. */
export async function explainFailures(
  { newFailures: tests, failedBefore }: Record<'newFailures' | 'failedBefore', string[]>,
  toolchains: Toolchains,
  session: Session,
) {
  const explained = await session.runner.map(tests.slice(0, mostExplained), async (name, index) => {
    session.host.progress({ stage: 'Examining the new failures', detail: name, fraction: index / tests.length });
    const change = await unless(['bad-input', 'setup'], changeIn(name, toolchains, session));
    const update = change && !isBad(change) ? await updateOf(name, toolchains.after, session) : '';
    const summary = 'Its RUN lines cannot be repeated outside lit, or give the same code. The log has its output.';
    return { change: change ?? { name, status: 'unjudged' as const, summary }, update };
  });
  // A test that fails anyway, as one for this very bug does, can still show what is lost.
  const others = await session.runner.map(failedBefore.slice(0, mostExplained), (name) =>
    unless(['bad-input', 'setup'], changeIn(name, toolchains, session)),
  );
  return {
    changes: [...explained.map(({ change }) => change), ...others.flatMap((change) => (change?.lost ? change : []))],
    checksPatch: explained.map(({ update }) => update).join(''),
    diagnostics: tests.length > mostExplained ? [diagnostic('some-failures-examined', { count: mostExplained })] : [],
  };
}

/** The worst of what has become of the test's commands. */
async function changeIn(name: string, { before, after }: Toolchains, session: Session) {
  const changes: ChangedInput[] = [];
  for (const reproducer of await readCandidates({ source: { path: join(after.sourceRoot!, name) } })) {
    if (!reproducer.args) continue;
    const { first } = await openChain(reproducer, reproducer.args, before, session);
    const assessor = new Assessor(first, await first.withToolchain(after), session);
    const [{ output: old }, compiled] = await Promise.all([first.compile({}), assessor.after.compile({})]);
    if (old === undefined || compiled.output === old) continue;
    const byFunction =
      first.refinable && compiled.output !== undefined && (await changeByFunction(old, compiled.output, assessor));
    const change = byFunction
      ? { name, ...byFunction, diff: diffOf(old, compiled.output!) }
      : (await changeOf(name, old, compiled, assessor, session.timeoutSeconds)).change;
    if (isBad(change)) return change;
    changes.push(change);
  }
  return changes.find(({ lost }) => lost) ?? changes.find(({ status }) => status === 'unjudged') ?? changes[0];
}

async function updateOf(name: string, after: Toolchain, session: Session): Promise<string> {
  const text = readFileSync(join(after.sourceRoot!, name), 'utf8');
  const updated = await unless(
    ['setup'],
    families[after.family].lit!.updated({ text, extension: extname(name) }, after, session),
  );
  if (!updated || updated === text) return '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${name}`, `b/${name}`, text, updated, undefined, undefined, options);
}
