import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCase, type Case } from '../case';
import { reportIn } from '../../input/case/from-report';
import { OptStage } from '../../components/llvm-opt/stage';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { reproduce } from '../../analysis/reproduce';
import { stageAtFault } from '../../analysis/search/stage-at-fault';
import { FaultlineError, unless } from '../../base/diagnostics/errors';
import type { CheckFixRequest, FixResult, Host } from '../../base/protocol/operations';
import { withSession, type Session } from '../../analysis/session';
import type { Edits, Manifest } from '../../toolchain/builder';
import { builderOf, contextOf } from '../toolchains/building';
import { CompileFailure } from '../../toolchain/compile-errors';
import { toolchainOf } from '../toolchains/resolve';
import { runLit } from '../../components/llvm/lit/run';
import { explainFailures } from './lit-changes';
import { editedFiles } from './patch/edited-file';
import { privateEdits } from './patch/private-edits';
import { firstToolOf, rebuilt, toolchainFor } from './rebuild';
import { recheck, type Recheck } from './recheck';
import { caveatsOf, verdictOf } from './verdict';

/** Rebuilds the user's edits to the compiler, and judges them. Unlike `isolate`, it never settles for stale tools. */
export async function checkFix(request: CheckFixRequest, host: Host): Promise<FixResult> {
  // Reading the case first also reports a bad one before any long build.
  const theCase = await readCase(request, host);
  const prepared = await toolchainFor(theCase, host);
  const context = contextOf(prepared.id, host, request.jobs);
  const changes = request.patched
    ? privateEdits(request.patched, prepared.sourceRoot!)
    : ((await builderOf(prepared).edits?.(prepared, context)) ?? { changedFiles: [], patch: '' });
  const edits = { sourceRoot: prepared.sourceRoot, ...changes };
  return withSession(theCase, host, async (session) => {
    try {
      const findings = await examine(theCase, edits, request, session);
      const verdict = verdictOf(findings);
      const notes = [...new Set([...caveatsOf(findings, verdict.fixed), ...session.notes])];
      return { ...verdict, ...edits, compileErrors: [], ...findings, notes };
    } catch (error) {
      if (!(error instanceof CompileFailure)) throw error;
      const notes = error.errors.length ? [] : [error.message];
      return { ...verdictOf({}), ...edits, compileErrors: error.errors, notes };
    }
  });
}

async function examine(theCase: Case, edits: Edits, request: CheckFixRequest, session: Session) {
  const { host, notes } = session;
  let built = await rebuilt(theCase, host, firstToolOf(theCase), request.patched);
  const { sourceRoot, baselineTools } = built.manifest;
  const files = await editedFiles(edits.patch, sourceRoot!, request.patched);
  if (baselineTools && !edits.changedFiles.length) {
    notes.add(`No source under ${sourceRoot} has changed since the last "faultline prepare".`);
  }
  const original = await unless(['not-reproduced'], reproduce(theCase.candidates, session, built.before));
  if (!original) return withoutFailure(theCase, built.manifest, request, session);
  if (await needsOtherTools(original, firstToolOf(theCase), built.manifest, edits, session))
    built = await rebuilt(theCase, host, undefined, request.patched);

  const { manifest, context, after } = built;
  const { testDirectories = [], ...found } = await recheck(original, { after, files }, request, session);
  if (!request.lit || !found.reproducer?.passes) return found;
  const directories = testDirectories.filter((directory) => existsSync(join(sourceRoot!, directory)));
  if (manifest.family !== 'llvm' || !directories.length) {
    notes.add('No regression tests were run: there is no lit directory for a guilty pass.');
    return found;
  }
  const lit = await runLit(directories, manifest, context);
  if (lit.total && lit.failedBefore.length === lit.total) {
    notes.add('Every regression test fails without the edit too, so they say nothing. The log has their output.');
  }
  return { ...found, lit: { ...lit, ...(await explainFailures(lit.newFailures, built, session)) } };
}

/** After a fault in `opt`, the old `llc` finishes a chain as well as a new one would, unless the edit is meant for it. */
async function needsOtherTools(
  original: Reproduction,
  builtTool: string,
  { behind }: Manifest,
  edits: Edits,
  session: Session,
) {
  const { reproducer, chain } = original;
  if (!behind?.length || (reproducer.compiler === builtTool && chain.whole === chain.first)) return false;
  const isForOpt = edits.changedFiles.every((path) => /\/(Transforms|Analysis|Passes)\//.test(path));
  return (
    builtTool !== 'opt' ||
    !isForOpt ||
    !!chain.parts ||
    !((await stageAtFault(original, session)).stage instanceof OptStage)
  );
}

/** Where the tools from before the edit show no failure, there is nothing that the edit could have fixed. */
async function withoutFailure(theCase: Case, manifest: Manifest, { source }: CheckFixRequest, session: Session) {
  const name = theCase.candidates[0]!.name;
  if (manifest.baselineTools) {
    const isEdited = manifest.buildId !== manifest.baselineBuildId;
    const now =
      isEdited && (await unless(['not-reproduced'], reproduce(theCase.candidates, session, toolchainOf(manifest))));
    if (now) {
      session.notes.add('The reproducer did not fail before the edit, so the edit brings this failure in.');
      return { reproducer: { passes: false, summary: now.judge.failure.summary } } as Recheck;
    }
    const wayOut = 'Check the flags. If you ran "faultline prepare" after the edit, undo it, prepare, and redo it.';
    throw new FaultlineError(
      'cannot-judge',
      `${name} does not fail without the edit, so there is no fix to check. ${wayOut}`,
      'edit-command',
    );
  }
  const report = 'report' in source ? source.report : await reportIn(source);
  if (report?.toolchain.id !== manifest.id) {
    const cause = `${name} passes, but this build keeps no tools from before the edit to show that it ever failed.`;
    throw new FaultlineError('cannot-judge', `${cause} Give the report that this toolchain made of the failure.`);
  }
  session.notes.add('This build keeps no tools from before the edit, so only the reproducer was checked.');
  const reproducer = { passes: true, summary: 'The reproducer passes.', before: report.failure.summary };
  return { reproducer, witnesses: { total: 0, stillFailing: [] } } as Recheck;
}
