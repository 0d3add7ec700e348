// Tells where in the user's source clang's front end fails, and whether that source is valid.
import type { Focus } from '../../../analysis/search/focus';
import { openChain } from '../../../analysis/stages/open';
import { withSourceName } from '../../../analysis/stages/refusal';
import type { Compiled } from '../../../analysis/stages/types';
import { unless } from '../../../base/diagnostics/errors';
import type { Explanation, InSource } from '../../../base/protocol/explanation';
import { shorten } from '../../../base/text/phrases';
import { Reproducer } from '../../../input/types';
import { ClangCommand } from '../driver-stage';
import { activitiesIn, errorsIn, messagesIn, placeOfCrash, sourceNameOf, SourcePlace } from './crash-lines';
import type { FrontEndStage } from './stage';

const mostLines = 8;
const doing: Record<string, string> = {
  preprocess: 'preprocessing',
  'parse and check': 'parsing and checking',
  instantiate: 'instantiating a template',
  'evaluate constants': 'evaluating a constant',
  'generate IR': 'generating IR',
};

export async function explainCrash(
  step: number,
  focus: Focus,
  stage: FrontEndStage,
  first?: Compiled,
): Promise<Explanation> {
  const { reproducer, context } = stage.clang;
  const stderr = withSourceName(
    (first ?? (await stage.compile({}))).process.stderr,
    sourceNameOf(reproducer),
    context.session,
  );
  const place = placeOfCrash(stderr);
  const source: InSource = {
    place: place && { ...place, text: lineAt(place, reproducer) },
    doing: activitiesIn(stderr)
      .map(({ text }) => shorten(text, 200))
      .slice(-mostLines),
    diagnostics: messagesIn(stderr)
      .filter(({ severity }) => severity !== 'note')
      .slice(-mostLines)
      .map(({ file, line, column, severity, text }) => shorten(`${file}:${line}:${column}: ${severity}: ${text}`, 200)),
    ...(await validityOf(stderr, stage)),
  };
  const phase = doing[stage.steps.find(({ id }) => id === focus.firstShownAt)!.name];
  const where = place ? `at ${place.file}:${place.line}:${place.column}` : 'at the end of the file';
  const fails = focus.judge.waitsForLimit ? `does not finish ${phase}` : `crashes while ${phase}, ${where}`;
  const { before, after, extension } = await stage.stepDiff(
    step,
    stage.steps.map(({ id }) => id),
  );
  const trimmed = (text: string) => text.replace(/ +$/gm, '');
  return {
    story: `clang's front end ${fails}`,
    step,
    before: trimmed(before),
    after: trimmed(after),
    extension,
    changes: [],
    source,
    replay: stage.replay(),
  };
}

function lineAt({ file, line }: SourcePlace, reproducer: Reproducer): string | undefined {
  const text = reproducer.content.toString();
  const hasMarkers = /^# *(line )?\d/m.test(text);
  return file === sourceNameOf(reproducer) && !hasMarkers
    ? shorten(text.split('\n')[line - 1]?.trim() ?? '', 200)
    : undefined;
}

/** Only a compiler that gets to the end can say that code is valid. GCC's errors prove nothing, as it lacks clang's extensions. */
async function validityOf(
  stderr: string,
  { clang: { reproducer, args, context } }: FrontEndStage,
): Promise<Pick<InSource, 'isValid' | 'because'>> {
  const { toolchain, session } = context;
  const newer = (await session.compilers.newerThan(toolchain)).findLast(({ tools }) => tools.clang);
  const theirs = newer && (await ClangCommand.open(reproducer, args, { toolchain: newer, session }));
  const run = await theirs?.clang.run(theirs.clang.command(theirs.argumentsFor(['-fsyntax-only'])));
  if (run?.output !== undefined) return { isValid: true, because: `clang ${newer!.version} accepts it` };
  if (errorsIn(stderr).length > 0) return { isValid: false, because: 'clang reports an error before it crashes' };
  const [error] = run ? errorsIn(run.process.stderr) : [];
  if (error) return { isValid: false, because: `clang ${newer!.version} says: ${shorten(error.text, 120)}` };
  const gcc = await session.compilers.stock('gcc');
  const flags = args.filter((arg) => /^-(std=|[DUI].)/.test(arg));
  const chain =
    gcc && (await unless(['bad-input', 'setup'], openChain({ ...reproducer, compiler: 'gcc' }, flags, gcc, session)));
  if ((await chain?.whole.compile({}))?.output !== undefined)
    return { isValid: true, because: `GCC ${gcc!.version} accepts it` };
  return { because: 'clang reports no error before it crashes, and no other compiler here accepts it' };
}
