import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCase, type Case } from '../case';
import { compilerNamed } from '../compilers';
import { recheck } from './recheck';
import { FaultlineError } from '../protocol/errors';
import type { CheckFixRequest, FixResult, Host } from '../protocol/operations';
import type { Manifest } from '../toolchain/builder';
import { bringUpToDate, builderOf, contextOf } from '../toolchain/building';
import { isPrepared } from '../toolchain/catalogue';
import { CompileFailure } from '../toolchain/compile-errors';
import { lookUp, toolchainOf } from '../toolchain/resolve';
import { runLit } from './lit';
import { verdictOf } from './verdict';

/** Rebuilds the user's edits to the compiler, and judges them. Unlike `isolate`, it never settles for stale tools. */
export async function checkFix(request: CheckFixRequest, host: Host): Promise<FixResult> {
  // Reading the case first also reports a bad one before any long build.
  const theCase = await readCase(request, host);
  const prepared = await preparedToolchain(theCase, host);
  const context = contextOf(prepared.id, host, request.jobs);
  const edits = (await builderOf(prepared).edits?.(prepared, context)) ?? { changedFiles: [], patch: '' };

  let manifest: Manifest;
  try {
    manifest = await bringUpToDate(prepared, context);
  } catch (error) {
    if (!(error instanceof CompileFailure)) throw error;
    return {
      ...verdictOf({}),
      ...edits,
      compileErrors: error.errors,
      notes: error.errors.length ? [] : [error.message],
    };
  }

  const after = toolchainOf(manifest);
  const { baselineTools: tools = manifest.tools, baselineBuildId: buildId = manifest.buildId } = manifest;
  const found = await recheck(
    { ...request, ...theCase },
    { before: toolchainOf({ ...manifest, tools, buildId }), after },
    host,
  );
  const notes = [...after.notes, ...found.notes];
  if (!manifest.baselineTools) {
    notes.push('This build keeps no tools from before the edit, so every failing regression test counts as new.');
  } else if (!edits.changedFiles.length) {
    notes.push(`No source under ${manifest.sourceRoot} has changed since the last "faultline prepare".`);
  }

  const { reproducer, witnesses } = found;
  const directories = found.testDirectories.filter((directory) => existsSync(join(manifest.sourceRoot!, directory)));
  let lit: FixResult['lit'];
  if (request.lit && reproducer.passes) {
    if (manifest.family === 'llvm' && directories.length) lit = await runLit(directories, manifest, context);
    else notes.push('No regression tests were run: there is no lit directory for a guilty pass.');
  }
  if (lit?.total && lit.failedBefore.length === lit.total) {
    notes.push('Every regression test fails without the edit too, so they say nothing. The log has their output.');
  }
  const findings = { reproducer, witnesses, lit };
  return { ...verdictOf(findings), ...edits, compileErrors: [], ...findings, notes: [...new Set(notes)] };
}

async function preparedToolchain({ candidates: [reproducer], toolchain }: Case, host: Host): Promise<Manifest> {
  const entry = await lookUp({ id: toolchain, family: compilerNamed(reproducer!.compiler).family }, host);
  if (isPrepared(entry)) return entry;
  const problem = `${entry.id} is a compiler of the system, with no sources to rebuild.`;
  throw new FaultlineError('setup', `${problem} Run faultline prepare, and then edit its source.`, 'prepare');
}
