// Finds the files of MLIR that hold a failure's pass and the frames of its stack.
import { escapeRegExp, maxBy, memoize } from 'lodash-es';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Judge } from '../../analysis/judges/judge';
import type { Compiled } from '../../analysis/stages/types';
import { walk } from '../../toolchain/build/files';
import { onDemandSources } from '../llvm/build/libraries';
import { LlvmTool } from '../llvm/tools';
import { mlir } from './component';
import { dialectFolders } from './dialects';
import { attemptsAtFault, findingOf } from './patterns';
import type { MlirStage } from './stage';

const [innerFrames, mostDialects, mostCalled] = [12, 3, 6];
/** The files of a folder this small work together, so all of it is taken. */
const smallFolder = 2;

/** The names on the failing run's stack, and the files that it needs and the toolchain has not instrumented. */
export async function neededSources(stage: MlirStage, failing: Compiled, pass: number | undefined, judge: Judge) {
  const { sourceRoot, libraries } = stage.setup.context.toolchain;
  const stack = await namesOnStack(stage, failing);
  if (!sourceRoot || !stage.probe) return { stack, lacking: [] };
  const sources = onDemandSources(sourceRoot, mlir);
  const read = memoize((path: string) => readFileSync(join(sourceRoot, path), 'latin1'));
  const name = stage.steps.find(({ id }) => id === pass)?.name;
  const place = failing.crash?.place;
  const patterns = name ? await attemptsAtFault(stage, judge) : [];
  const files = [
    ...patterns
      .flatMap((it) => findingOf(it, stage).places.map(({ path }) => path))
      .filter((path) => sources.includes(path)),
    ...stack.slice(0, innerFrames).flatMap((frame) => definerOf(frame, sources, read) ?? []),
    ...(name
      ? sourcesOfPass(name, sourceRoot, sources, read)
      : sourcesOfOperations(stage.input, sourceRoot, sources, read)),
    ...sources.filter((path) => basename(path) === place?.file && failing.process.stderr.includes(path)),
  ];
  const wanted = files.flatMap((file) => {
    const siblings = sources.filter((path) => dirname(path) === dirname(file));
    return siblings.length <= smallFolder ? siblings : file;
  });
  // The IR's own classes are on every stack, and are only taken where no dialect is.
  const own = wanted.filter((path) => !/^mlir\/lib\/(IR|AsmParser)\//.test(path));
  return { stack, lacking: [...new Set(own.length > 0 ? own : wanted)].filter((path) => !libraries.includes(path)) };
}

/** Only the uninstrumented tool exports its functions, so that the stack dump names them. */
async function namesOnStack(stage: MlirStage, failing: Compiled): Promise<string[]> {
  const { context } = stage.setup;
  const own = failing.finalStack().map((frame) => frame.function);
  const toolchain = stage.probe && failing.crash && (await context.session.compilers.uninstrumented(context.toolchain));
  const plain = toolchain && (await LlvmTool.measured(mlir.tool, { ...context, toolchain }));
  const { crash } = plain ? await plain.run({ ...stage.command({}), file: plain.tool.path }) : failing;
  return [...(crash?.stack ?? []).map((frame) => frame.function), ...own];
}

/** Many dialects have a `ForOp::parse`. The frame's namespace tells them apart. */
function definerOf(frame: string, sources: string[], read: (path: string) => string): string | undefined {
  const [first, ...parts] = frame.split('::');
  const name = parts.pop();
  if (first !== 'mlir' || !name || parts[0] === 'detail' || !/^\w+$/.test(name)) return undefined;
  const owner = parts.find((part) => /^[A-Z]/.test(part));
  const text = owner ? `${owner}::${name}(` : `${name}(`;
  // A definition starts at the left margin, unlike a call.
  const definition = new RegExp(`^(?:\\w.*[ *&:])?${escapeRegExp(text)}`, 'm');
  const found = sources.filter((path) => read(path).includes(text) && definition.test(read(path)));
  const dialect = `/${parts[0]?.replaceAll('_', '')}/`.toLowerCase();
  return maxBy(found, (path) => Number(path.toLowerCase().includes(dialect)));
}

/** An operation's parser may have returned by the time of the crash. */
function sourcesOfOperations(input: string, sourceRoot: string, sources: string[], read: (path: string) => string) {
  const folders = dialectFolders(input, sourceRoot, 'mlir/lib/Dialect').slice(0, mostDialects);
  return sources.filter(
    (path) => folders.includes(dirname(path).replace(/\/IR$/, '')) && read(path).includes('GET_OP_CLASSES'),
  );
}

// def AffineLoopFusion : Pass<"affine-loop-fusion"> {          #define GEN_PASS_DEF_AFFINELOOPFUSION
function sourcesOfPass(pass: string, sourceRoot: string, sources: string[], read: (path: string) => string): string[] {
  const record = new RegExp(`\\bdef +(\\w+)\\s*:\\s*\\w*Pass<\\s*"${escapeRegExp(pass)}"`);
  const [name] = walk(sourceRoot, 'mlir/include')
    .files.filter((path) => /Pass\w*\.td$/.test(path))
    .flatMap((path) => record.exec(read(path))?.[1] ?? []);
  const macro = new RegExp(`GEN_PASS_DEF_${name?.toUpperCase()}\\b`);
  return name ? sources.filter((path) => macro.test(read(path))) : calledByTestPass(pass, sourceRoot, sources, read);
}

/** A test pass is not instrumented, and is only there to call the utilities that it tests. */
function calledByTestPass(pass: string, sourceRoot: string, sources: string[], read: (path: string) => string) {
  const own = walk(sourceRoot, 'mlir/test/lib').files.find(
    (path) => path.endsWith('.cpp') && read(path).includes(`"${pass}"`),
  );
  const called = new Set(own && read(own).match(/(?<![.>\w])[a-z]\w{9,}(?=\()/g));
  const defines = (path: string) =>
    Array.from(read(path).matchAll(/^(?:\w.* [*&]?)?(?:[a-z_]+::)+(\w+)\(/gm)).some(([, name]) => called.has(name!));
  return sources.filter(defines).slice(0, mostCalled);
}
