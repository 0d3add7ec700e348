// Reduces C and C++ with C-Vise.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Diagnostic, diagnostic, withNotes } from '../../base/diagnostics';
import { Cancelled, errorOf } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import type { Reduction } from '../../base/protocol/report';
import { memoByText } from '../../base/storage/memo';
import { printable } from '../../base/text/printable';
import { joinWords } from '../../base/text/shell-words';
import { isCxx } from '../../input/language';
import type { Reproduction } from '../reproduce/attempt';
import type { Session } from '../session';
import { localHeaders, withHeadersOnDisk } from '../stages/headers';
import { sourceCheck } from './source-check';
import { endedEarly, openTestBridge } from './test-bridge';

/** C-Vise gets as long as this many compiles may take. Its passes take minutes even on a few lines. */
const timeoutsPerReduction = 120;

export const countLines = (source: string) => source.split('\n').filter((line) => line.trim()).length;

/** Has C-Vise shrink the C or C++ itself. Sources are Latin-1 strings here, which keeps every byte. */
export async function reduceSource(found: Reproduction): Promise<Reduction> {
  const cvise = findProgram('cvise');
  if (!cvise) throw errorOf('no-cvise');
  const { reproducer, args, toolchain, judge, isLiteral, session } = found;
  const check = sourceCheck(found, { failure: judge.failure, toolchain: toolchain.id, isLiteral }, session);
  const memo = memoByText<string | undefined>();
  const failureOf = (source: string) =>
    memo([source], async () => {
      const { outcome, summary } = await check(Buffer.from(source, 'latin1'));
      return outcome === 'fail' ? summary : undefined;
    });

  const original = reproducer.content.toString('latin1');
  const whole = await withoutLocalHeaders(found);
  const start = whole !== undefined && (await failureOf(whole)) ? whole : original;
  let best = { source: start, summary: await failureOf(start) };
  if (!best.summary) {
    const { summary } = await check(reproducer.content);
    throw errorOf('cannot-judge-smaller', { summary });
  }

  let tried = 0;
  const isInteresting = async (source: string) => {
    const summary = await failureOf(source);
    // Some steps grow the source, on the way to a smaller one.
    if (summary && weightOf(source) <= weightOf(best.source)) best = { source, summary };
    session.host.progress({
      stage: 'Reducing the source',
      detail: `${countLines(best.source)} lines after ${++tried} tries`,
    });
    return summary !== undefined;
  };
  const ending = await runCvise(cvise, start, isCxx(reproducer.language) ? 'a.cpp' : 'a.c', isInteresting, session);

  const partial = reproducer.otherSources?.length ? [diagnostic('one-source-reduced', { name: reproducer.name })] : [];
  const notes = [ending ?? [], found.diagnostics, partial].flat();
  return reductionOfSource(Buffer.from(best.source, 'latin1').toString(), args, best.summary!, notes, found);
}

/** Reduced C or C++, under its command and its failure. */
export function reductionOfSource(
  source: string,
  args: string[],
  summary: string,
  notes: Diagnostic[],
  { reproducer, session }: Reproduction,
): Reduction {
  const runLine = `// RUN: ${joinWords([reproducer.compiler, ...args, '%s'])}`;
  return {
    text: `${runLine}\n// ${printable(summary).replace(/[\s\\]+/g, ' ')}\n\n${source.trim()}\n`,
    runLine,
    language: reproducer.language,
    passes: [],
    linesBefore: countLines(reproducer.content.toString()),
    linesAfter: countLines(source),
    ...withNotes(notes),
    ...(session.host.signal.aborted && { cancelled: true }),
  };
}

/** C-Vise ends by laying the code out, which must not count as growth. */
const weightOf = (source: string) => source.replace(/\s+/g, '').length;

/** A reduced test should stand alone. Undefined where this one does. */
async function withoutLocalHeaders({ reproducer, args, toolchain, session }: Reproduction) {
  if (Object.keys(await localHeaders(reproducer, args, toolchain, session)).length === 0) return undefined;
  const laidOut = withHeadersOnDisk(reproducer, args, session);
  const text = await session.compilers.named(reproducer.compiler).preprocess!(
    laidOut.reproducer,
    laidOut.args,
    toolchain,
    session,
  );
  return Buffer.from(text.replace(/^# \d+ .*\n/gm, '')).toString('latin1');
}

/** Says why it ended early, if it did. */
async function runCvise(
  file: string,
  source: string,
  name: string,
  isInteresting: (source: string) => Promise<boolean>,
  session: Session,
) {
  const { scratch, host } = session;
  const cwd = scratch.freshDirectory();
  const bridge = await openTestBridge(session, 'latin1');
  writeFileSync(join(cwd, name), source, 'latin1');
  writeFileSync(join(cwd, 'test.sh'), `#!/bin/sh\nexec ${joinWords(bridge.command)} "$PWD/${name}"\n`, { mode: 0o755 });
  const stop = new AbortController();
  const seconds = session.timeoutSeconds * timeoutsPerReduction;
  const runner = session.runner.apart(stop.signal);
  const args = ['--n', '1', '--tidy', '--skip-key-off', '--skip-interestingness-test-check', './test.sh', name];
  const [served, ran] = await Promise.allSettled([
    bridge.serve(isInteresting).finally(() => stop.abort()),
    runner.run({ file, args, cwd, limits: { seconds }, access: { role: 'reducer' } }).finally(() => bridge.close()),
  ]);
  if (host.signal.aborted) return diagnostic('reduction-cancelled');
  if (served.status === 'rejected' && !(served.reason instanceof Cancelled)) throw served.reason;
  if (ran.status === 'rejected') throw ran.reason;
  return endedEarly('C-Vise', ran.value, seconds, session);
}
