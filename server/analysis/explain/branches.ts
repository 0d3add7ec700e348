// Finds the branches of the compiler that decide whether the failure happens.
import { range } from 'lodash-es';
import type { DecisiveBranch } from '../../base/protocol/explanation';
import type { CodeMap, Location, ProbeRequest } from '../../toolchain/coverage/types';
import type { Investigation } from '../evidence/investigation';
import type { Judge } from '../judges/judge';
import { scoreBlocks } from '../ranking/formula';
import { firstFailing } from '../search/first-failing';
import type { Stage, Variant } from '../stages/types';
import { conditionAt, statementAt, type Condition } from './source';

const mostBranches = 3;
const mostTried = 6;
/** In blocks. Finding the execution that matters takes a dozen runs for each branch. */
const longestBisected = 5_000_000;

/**
 * The best-ranked branches whose flip removes the failure. They were found on an input that may have been reduced, so
 * each is tried again on the stage that the explanation shows.
 */
export async function decisiveBranches(
  investigation: Investigation,
  { stage, judge }: { stage: Stage; judge: Judge },
): Promise<DecisiveBranch[]> {
  const { observations, blocks, signals, probe, read, session } = investigation;
  const passing = (observations.flips ?? []).filter(({ outcome }) => outcome === 'pass').map(({ block }) => block);
  if (passing.length === 0) return [];
  session.host.progress({ stage: 'Finding the decisive branches' });
  const scores = scoreBlocks(observations, signals.measure());
  const candidates = new Map<string, { block: number; condition: Condition }>();
  for (const index of passing.sort((a, b) => scores[b]! - scores[a]! || a - b)) {
    const { path, branchLine, endLine } = observations.locations[index]!;
    const [lines, line] = [read(path), branchLine ?? endLine];
    const condition = lines
      ? (conditionAt(lines, line) ?? statementAt(lines, line))
      : { line, endLine: line, text: '' };
    const key = `${path}:${condition.line}`;
    if (!candidates.has(key)) candidates.set(key, { block: blocks[index]!, condition });
    if (candidates.size === mostTried) break;
  }

  const failing = await stage.compile({ probe: { coverage: true, blockLimit: judge.blockLimit } });
  const { coverage } = failing;
  if (!coverage) return [];
  const end = coverage.timing?.end ?? Infinity;
  const blockLimit = judge.blockLimit ?? investigation.limitNear(end);
  const timeoutSeconds = investigation.secondsNear(failing);
  const executionsOf = (block: number) => coverage.counts[coverage.blocks.indexOf(block)] ?? 0;
  const passesFrom = async (block: number, hit: number) => {
    const request: ProbeRequest = { flip: block, execution: { block, hit }, blockLimit };
    return (await judge.trial(stage, { probe: request, timeoutSeconds })).outcome === 'pass';
  };
  const decisive = await session.runner.map([...candidates.values()], async (candidate) =>
    executionsOf(candidate.block) > 0 && (await passesFrom(candidate.block, 1)) ? [candidate] : [],
  );
  return session.runner.map(decisive.flat().slice(0, mostBranches), async ({ block, condition }) => {
    const executions = executionsOf(block);
    // The last execution at which the flip is still in time. In a hang, any is.
    const late = async (hit: number) => hit > executions || !(await passesFrom(block, hit));
    const hit =
      judge.waitsForLimit || end > longestBisected ? 1 : Math.max(1, (await firstFailing(executions + 1, late)) - 1);
    const { path } = await stage.compile({ probe: { execution: { block, hit }, blockLimit } });
    const owner = probe.map.locate(block)!.function;
    const place = { path: owner.path, line: condition.line, function: owner.name };
    return {
      ...place,
      endLine: condition.endLine,
      condition: condition.text || undefined,
      was: path && valueOf(condition, block, path.blocks, probe.map),
      hit: path && (await hitsUntil(path.time, [place], stage))[0],
      executions,
      tests: observations.flips?.find((flip) => blocks[flip.block] === block)?.tests,
    };
  });
}

/** A function's blocks have neighbouring numbers, and an `if` is not far from its body. */
const blocksAround = 300;

/** Whether the first code after the condition was its body. Undefined where that body was compiled to no block of its own. */
function valueOf({ line, endLine, body }: Condition, block: number, path: number[], map: CodeMap): boolean | undefined {
  const owner = map.locate(block)!.function;
  const isBody = (it: Location | undefined) =>
    !!body && it?.function === owner && it.endLine >= body.line && it.line <= body.endLine;
  const next = path.flatMap((block) => map.locate(block) ?? []).find((it) => it.endLine > endLine || it.endLine < line);
  if (!next || isBody(next)) return next && true;
  const others = range(Math.max(0, block - blocksAround), block + blocksAround).map((it) => map.locate(it));
  return others.some((it) => isBody(it) && it!.line > endLine) ? false : undefined;
}

/** How often each line has been reached when the run is `time` blocks old, as a debugger would count. */
export async function hitsUntil(
  time: number,
  places: readonly { path: string; line: number }[],
  stage: Stage,
  variant: Variant = {},
): Promise<(number | undefined)[]> {
  const { coverage } = await stage.compile({
    ...variant,
    probe: { ...variant.probe, coverage: true, blockLimit: time },
  });
  const hits = places.map(() => 0);
  coverage?.blocks.forEach((block, position) => {
    const location = stage.probe!.map.locate(block);
    places.forEach(({ path, line }, index) => {
      if (location?.path !== path || line < location.line || line > location.endLine) return;
      hits[index] = Math.max(hits[index]!, coverage.counts[position]!);
    });
  });
  return hits.map((count) => count || undefined);
}
