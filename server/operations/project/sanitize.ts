// Looks for a project's own undefined behaviour.
import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { raised } from '../../analysis/rule-out/doubt';
import { readFinding } from '../../analysis/rule-out/sanitizers';
import type { Diagnostic } from '../../base/diagnostics';
import { diagnostic } from '../../base/diagnostics';
import { pathsIn, readQuietly } from '../../base/storage/files';
import { shorten } from '../../base/text/phrases';
import type { Setting } from './guilty-objects';
import type { Objects } from './mixed-build';
import { MixedBuild } from './mixed-build';
import type { Unit } from './units';

const flags = ['-fsanitize=address,undefined', '-fno-sanitize=vptr,function'];
const slowdown = 4;

/** Runs the check with these files sanitized, and throws for what it finds. Returns why it could not look. */
export async function sanitizeProject(
  build: MixedBuild,
  reference: Objects,
  chosen: readonly Unit[],
  { toolchain, compiler }: Setting,
): Promise<Diagnostic[]> {
  const { session, tree } = build.workspace;
  session.host.progress({
    stage: 'Checking for undefined behaviour',
    detail: chosen.length > 2 ? 'in all files' : chosen.map(({ name }) => name).join(', '),
  });
  const own = toolchain.family === 'gcc' ? flags.map((flag) => flag.replace(',function', '')) : flags;
  const objects = new Map(reference);
  await session.runner.map(chosen, async (unit) =>
    objects.set(
      unit,
      (await build.compiled(unit, [...compiler.unoptimised(unit.flags), '-g', ...own])) ?? reference.get(unit)!,
    ),
  );
  const logs = session.scratch.freshDirectory();
  const symbolizer = toolchain.tools['llvm-symbolizer']?.path;
  const options = `log_path='${logs}/log':detect_leaks=0:allocator_may_return_null=1:verify_asan_link_order=0${symbolizer ? `:external_symbolizer_path='${symbolizer}'` : ''}`;
  const env = { ASAN_OPTIONS: options, UBSAN_OPTIONS: options };
  const result = await build.check(objects, { linkFlags: own, env, slowdown });
  const printed = [...pathsIn(logs).map((path) => readQuietly(path)), result?.stderr, result?.stdout].join('\n');
  const finding = readFinding(
    printed,
    build.units.map(({ source }) => source),
  );
  if (!finding) return result && !result.stopped ? [] : [diagnostic('project-not-sanitized')];
  const { what, file = '', line } = finding;
  const path = build.units.map(({ cwd }) => resolve(cwd, file)).find((it) => file && existsSync(it));
  const text = path && line && readQuietly(path).split('\n')[line - 1]?.trim();
  const place = path && `${relative(tree, path)}:${line}${text ? `: ${shorten(text, 80)}` : ''}`;
  return raised(diagnostic('undefined-behaviour', { what, place }), session);
}
