// Finds out which of the edited code the failing run executed.
import type { Focus } from '../../analysis/search/focus';
import type { Toolchain } from '../../toolchain/types';
import type { EditedFile } from './patch/edited-file';
import type { FailingRun } from './patch/objections';

/** Runs the failing compile once more with the tools from before the edit, to see which of the edited code it meets. */
export async function failingRun({ stage, judge }: Focus, files: EditedFile[], { sourceRoot }: Toolchain) {
  const compiled = await stage.compile({
    probe: { coverage: stage.probe?.slow === false, blockLimit: judge.blockLimit },
  });
  const map = compiled.coverage && stage.probe?.map;
  const ran = [...(compiled.coverage?.blocks ?? [])].flatMap((block) => map?.locate(block) ?? []);
  const run: FailingRun = {
    crash: judge.crash,
    stack: compiled.finalStack(),
    mayHaveRun: (path, { from, to }) =>
      map?.sourceHash(path) === undefined || ran.some((it) => it.path === path && it.line <= to && from <= it.endLine),
    isShared: (path) => (stage.component?.layer(path, sourceRoot) ?? 1) < 0.5,
  };

  const functions = [...new Set(ran.map((location) => location.function))];
  const editedFunctions = files.flatMap(({ path, removed, added, lineBefore }) => {
    const lines = [...removed, ...[...added].map(lineBefore)];
    return functions
      .filter((it) => it.path === path && lines.some((line) => it.line < line && line <= it.endLine))
      .map(({ name }) => ({ name, path }));
  });
  return { run, editedFunctions };
}
