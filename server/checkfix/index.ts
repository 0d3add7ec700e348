import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCase, type Case } from '../case';
import { reportIn } from '../case/from-report';
import { compilerNamed } from '../compilers';
import { reproduce } from '../engine/reproduce';
import { FaultlineError } from '../protocol/errors';
import type { CheckFixRequest, FixResult, Host } from '../protocol/operations';
import { withSession, type Session } from '../session';
import type { Manifest } from '../toolchain/builder';
import { bringUpToDate, builderOf, contextOf } from '../toolchain/building';
import { isPrepared } from '../toolchain/catalogue';
import { CompileFailure } from '../toolchain/compile-errors';
import { lookUp, toolchainOf } from '../toolchain/resolve';
import { runLit } from './lit';
import { editedFiles } from './patch/edited-file';
import { recheck, type Recheck } from './recheck';
import { unless } from './reproducer';
import { caveatsOf, verdictOf } from './verdict';

/** Rebuilds the user's edits to the compiler, and judges them. Unlike `isolate`, it never settles for stale tools. */
export async function checkFix(request: CheckFixRequest, host: Host): Promise<FixResult> {
  // Reading the case first also reports a bad one before any long build.
  const theCase = await readCase(request, host);
  const prepared = await preparedToolchain(theCase, host);
  const context = contextOf(prepared.id, host, request.jobs);
  const edits = (await builderOf(prepared).edits?.(prepared, context)) ?? { changedFiles: [], patch: '' };
  const files = editedFiles(edits.patch, prepared.sourceRoot!);

  let manifest: Manifest;
  try {
    manifest = await bringUpToDate(prepared, context);
  } catch (error) {
    if (!(error instanceof CompileFailure)) throw error;
    const notes = error.errors.length ? [] : [error.message];
    return { ...verdictOf({}), ...edits, compileErrors: error.errors, notes };
  }

  const after = toolchainOf(manifest);
  const { baselineTools: tools = manifest.tools, baselineBuildId: buildId = manifest.buildId } = manifest;
  const before = toolchainOf({ ...manifest, tools, buildId });
  const notes = [...after.notes];
  const { testDirectories = [], ...found } = await withSession(theCase, host, async (session) => {
    const original = await unless('not-reproduced', reproduce(theCase.candidates, session, before));
    const checked = original
      ? await recheck(original, { after, files }, request, session)
      : await withoutFailure(theCase, manifest, request, session);
    notes.push(...session.notes);
    return checked;
  });
  if (manifest.baselineTools && !edits.changedFiles.length) {
    notes.push(`No source under ${manifest.sourceRoot} has changed since the last "faultline prepare".`);
  }

  const directories = testDirectories.filter((directory) => existsSync(join(manifest.sourceRoot!, directory)));
  let lit: FixResult['lit'];
  if (request.lit && found.reproducer?.passes) {
    if (manifest.family === 'llvm' && directories.length) lit = await runLit(directories, manifest, context);
    else notes.push('No regression tests were run: there is no lit directory for a guilty pass.');
  }
  if (lit?.total && lit.failedBefore.length === lit.total) {
    notes.push('Every regression test fails without the edit too, so they say nothing. The log has their output.');
  }
  const findings = { ...found, lit };
  const verdict = verdictOf(findings);
  const allNotes = [...new Set([...caveatsOf(findings, verdict.fixed), ...notes])];
  return { ...verdict, ...edits, compileErrors: [], ...findings, notes: allNotes };
}

/** Where the tools from before the edit show no failure, there is nothing that the edit could have fixed. */
async function withoutFailure(theCase: Case, manifest: Manifest, { source }: CheckFixRequest, session: Session) {
  const name = theCase.candidates[0]!.name;
  if (manifest.baselineTools) {
    const isEdited = manifest.buildId !== manifest.baselineBuildId;
    const now =
      isEdited && (await unless('not-reproduced', reproduce(theCase.candidates, session, toolchainOf(manifest))));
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

async function preparedToolchain({ candidates: [reproducer], toolchain }: Case, host: Host): Promise<Manifest> {
  const entry = await lookUp({ id: toolchain, family: compilerNamed(reproducer!.compiler).family }, host);
  if (isPrepared(entry)) return entry;
  const problem = `${entry.id} is a compiler of the system, with no sources to rebuild.`;
  throw new FaultlineError('setup', `${problem} Run faultline prepare, and then edit its source.`, 'prepare');
}
