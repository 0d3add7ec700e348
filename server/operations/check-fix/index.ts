// Checks the user's edit to the compiler.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reproduce } from '../../analysis/reproduce';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { stageAtFault } from '../../analysis/search/stage-at-fault';
import type { Session } from '../../analysis/session';
import { diagnostic, withNotes, type Diagnostic } from '../../base/diagnostics';
import { errorOf, unless } from '../../base/diagnostics/errors';
import type { CheckFixRequest, FixResult, Host } from '../../base/protocol/operations';
import { components, families } from '../../components';
import { reportIn } from '../../input/case/from-report';
import type { Edits, Manifest } from '../../toolchain/builder';
import { CompileFailure } from '../../toolchain/compile-errors';
import { readCase, type Case } from '../case';
import { withSession } from '../session';
import { builderOf, contextOf, helpersOf } from '../toolchains/building';
import { editableToolchain, toolchainOf, type ToolchainQuery } from '../toolchains/resolve';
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
  const context = contextOf(prepared, host, request.jobs);
  const changes = request.patched
    ? privateEdits(request.patched, prepared.sourceRoot!)
    : ((await builderOf(prepared).edits?.(prepared, context)) ?? { changedFiles: [], patch: '' });
  const edits = { sourceRoot: prepared.sourceRoot, ...changes };
  return withSession(theCase, host, async (session) => {
    try {
      const { diagnostics, ...findings } = await examine(theCase, edits, request, session);
      const verdict = verdictOf(findings);
      return {
        ...verdict,
        ...edits,
        compileErrors: [],
        ...findings,
        ...withNotes([...caveatsOf(findings, verdict.fixed), ...diagnostics]),
      };
    } catch (error) {
      if (!(error instanceof CompileFailure)) throw error;
      return {
        ...verdictOf({}),
        ...edits,
        compileErrors: error.errors,
        ...withNotes(error.errors.length ? [] : [error.diagnostic]),
      };
    }
  });
}

/** The patch that a check would be of now. */
export async function currentEdit({ id, family }: ToolchainQuery, host: Host): Promise<string> {
  const manifest = await editableToolchain({ id, family }, host);
  return (await builderOf(manifest).edits?.(manifest, contextOf(manifest, host)))?.patch ?? '';
}

async function examine(
  theCase: Case,
  edits: Edits,
  request: CheckFixRequest,
  session: Session,
): Promise<Recheck & Pick<FixResult, 'lit'>> {
  const firstTool = firstToolOf(theCase.candidates[0]!);
  let built = await rebuilt(theCase, session.host, firstTool, request.patched);
  const { sourceRoot, baselineTools } = built.manifest;
  const files = await editedFiles(edits.patch, sourceRoot!, request.patched);
  const original = await unless(['not-reproduced'], reproduce(theCase.candidates, session, built.before));
  if (!original) return withoutFailure(theCase, built.manifest, { ...request, ...edits }, session);
  if (await needsOtherTools(original, firstTool, built.manifest, edits))
    built = await rebuilt(theCase, session.host, undefined, request.patched);

  const { manifest, context, after } = built;
  const { testDirectories = [], reaching, ...found } = await recheck(original, { after, files }, request);
  const unedited =
    baselineTools && !edits.changedFiles.length
      ? [diagnostic('source-unchanged', { sourceRoot: sourceRoot!, mergeBase: edits.mergeBase })]
      : [];
  const noting = (...more: Diagnostic[]) => ({ ...found, diagnostics: [...unedited, ...found.diagnostics, ...more] });
  if (!request.lit || !found.reproducer?.passes) return noting();
  const reached = reaching ? [...reaching.paths, ...reaching.unchanged] : [];
  const existing = testDirectories.filter((directory) => existsSync(join(sourceRoot!, directory)));
  // Where the checks have refused the edit already, the pass's whole folder would only take time.
  if (!reaching && existing.length > 0 && !verdictOf(found).fixed) return noting(diagnostic('lit-not-needed'));
  const tests = reached.length > 0 ? reaching!.paths : existing;
  const directories =
    reached.length > 0 ? [...new Set(reached.map((test) => dirname(test).split('/', 4).join('/')))] : existing;
  const runLit = directories.length > 0 && families[manifest.family].lit?.run;
  if (!runLit) return noting(diagnostic('no-lit-directory'));
  const helpers = (names: string[], mostFiles?: number) => helpersOf(manifest, names, context, mostFiles);
  const none = { total: 0, newFailures: [], failedBefore: [], diagnostics: [] };
  const { diagnostics: ofRun, ...lit } = tests.length > 0 ? await runLit(tests, manifest, helpers, context) : none;
  const { diagnostics, ...changes } = await explainFailures(lit, built, session);
  const total = lit.total + (reaching?.unchanged.length ?? 0);
  if (total && lit.failedBefore.length === total) diagnostics.push(diagnostic('all-tests-fail-anyway'));
  return {
    ...noting(...ofRun, ...diagnostics),
    lit: { directories, ...lit, total, leftOut: reached.length > 0 ? reaching!.leftOut : undefined, ...changes },
  };
}

/** After a fault in `opt`, the old `llc` finishes a chain as well as a new one would, unless the edit is meant for it. */
async function needsOtherTools(original: Reproduction, builtTool: string, { behind }: Manifest, edits: Edits) {
  const { reproducer, chain } = original;
  if (!behind?.length || (reproducer.compiler === builtTool && chain.whole === chain.first)) return false;
  const built = components.find(({ tool }) => tool === builtTool)!;
  if (chain.parts || !edits.changedFiles.every((path) => built.ownFiles?.test(path))) return true;
  return (await stageAtFault(original)).stage.component !== built;
}

/** Where the tools from before the edit show no failure, there is nothing that the edit could have fixed. */
async function withoutFailure(
  theCase: Case,
  manifest: Manifest,
  { source, mergeBase }: CheckFixRequest & Edits,
  session: Session,
): Promise<Recheck> {
  const name = theCase.candidates[0]!.name;
  if (manifest.baselineTools) {
    const isEdited = manifest.buildId !== manifest.baselineBuildId;
    const now =
      isEdited && (await unless(['not-reproduced'], reproduce(theCase.candidates, session, toolchainOf(manifest))));
    if (!now) throw errorOf('no-failure-to-fix', { name, mergeBase }).offering('edit-command');
    return {
      reproducer: { passes: false, summary: now.judge.failure.summary },
      diagnostics: [diagnostic('edit-brings-failure'), ...now.diagnostics],
    };
  }
  const report = 'report' in source ? source.report : await reportIn(source);
  if (report?.toolchain.id !== manifest.id) throw errorOf('never-seen-to-fail', { name });
  const reproducer = { passes: true, summary: 'The reproducer passes.', before: report.failure.summary };
  return {
    reproducer,
    witnesses: { total: 0, stillFailing: [] },
    diagnostics: [diagnostic('only-reproducer-checked')],
  };
}
