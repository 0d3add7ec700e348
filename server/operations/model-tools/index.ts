// The tools that a model can call.
import { pick } from 'lodash-es';
import * as z from 'zod';
import { errorOf } from '../../base/diagnostics/errors';
import { pairScope } from '../../base/protocol/inspection';
import { compilerNames } from '../../base/protocol/report';
import * as say from '../../base/text/model-text';
import { guiltyPasses, isFlat, notesFor, suspectsOf } from '../../base/text/report-text';
import { screenFlags } from '../../input/flags';
import { caseFields, caseOf, inputFields, reportOf, result, sourceOf, tool, toolchain, type Tool } from './tool';

const linesAtOnce = 300;

const isolate = tool(
  'Start here with an LLVM or GCC bug. From a reproducer of a crash, a hang or wrong code, finds the guilty pass, ' +
    "the wrong change, and the few functions of the compiler's source most likely at fault. May take minutes.",
  { ...inputFields, budget: z.number().optional().describe('Trials to spend on the ranking. 0 is quickest.') },
  async ({ text, path, ...options }, context) => {
    const report = await context.ask('isolate', { ...options, source: sourceOf({ text, path }, context) });
    const number = context.reports.push(report);
    const { failure, explanation, toolchain: used } = report;
    const details = `Result ${number}. ${say.dataNotice}\n\n${say.reportText(report)}`;
    return {
      text: details,
      data: {
        result: number,
        kind: failure.kind,
        summary: failure.summary,
        evidence: failure.evidence,
        story: explanation?.story,
        guiltyPasses: guiltyPasses(report),
        wrongChanges: explanation?.changes
          .filter(({ wrong }) => wrong)
          .map(({ text, why, origin }) => ({ text, why, origin: origin.slice(0, 3) })),
        functions: suspectsOf(report),
        findings: explanation?.findings,
        confidence: report.confidence && { ...report.confidence, isFlat: isFlat(report) },
        sourceRoot: used.sourceRoot,
        notes: notesFor(report, 'model'),
        details,
      },
    };
  },
);

const suspectLines = tool(
  'Shows the source of a function that isolate ranked, with its suspect lines and the reasons for them.',
  { function: z.string().optional().describe('Its name. By default, the likeliest.'), result },
  async ({ function: wanted = '', result }, context) => {
    const report = reportOf(result, context);
    const suspect = report.functions.find(({ name }) => !wanted || `::${name}`.endsWith(`::${wanted}`));
    if (!suspect) {
      throw errorOf('function-not-ranked', { name: wanted, ranked: suspectsOf(report).map(({ name }) => name) });
    }
    const { name, path } = suspect;
    const text = await context.ask('readSource', { path, toolchain: report.toolchain.id });
    const spans = say.spansOf(report, suspect).map(({ line, endLine, reasons }) => ({ line, endLine, reasons }));
    const listing = say.functionText(report, suspect, text);
    return { text: listing, data: { name, path, spans, listing } };
  },
);

const readSource = tool(
  `Shows up to ${linesAtOnce} lines of a file of the compiler's source, or finds the lines that hold a text.`,
  {
    path: z.string().describe('From the source root, such as llvm/lib/IR/Value.cpp.'),
    line: z.number().min(1).optional(),
    endLine: z.number().min(1).optional(),
    find: z.string().min(1).optional().describe("Show only the lines that hold this text, such as a function's name."),
    toolchain,
  },
  async ({ path, line = 1, endLine = Infinity, find, toolchain }, { ask, reports }) => {
    const text = await ask('readSource', { path, toolchain: toolchain ?? reports.at(-1)?.toolchain.id });
    const lines = say.numbered(text, line, endLine, { find });
    const listing = lines.slice(0, linesAtOnce).join('\n');
    const more = lines.length > linesAtOnce ? `\n${lines.length - linesAtOnce} more lines follow.` : '';
    return { text: listing ? say.fenced(listing, Infinity) + more : 'No such lines.', data: { path, listing } };
  },
);

const reduce = tool(
  'Shrinks a reproducer to a small lit test that fails in the same way. May take minutes.',
  caseFields,
  async (input, context) => {
    const reduced = await context.ask('reduce', caseOf(input, context));
    const title = `From ${reduced.linesBefore} lines to ${reduced.linesAfter}`;
    return {
      text: [...say.quoted(title, reduced.text), ...say.quoted('Notes', notesFor(reduced, 'model'))].join('\n\n'),
      data: reduced,
    };
  },
);

const judgeIr = tool(
  'Judges whether one module of LLVM IR is a correct translation of another, and gives a counterexample if not. ' +
    'Functions are paired by name. Use it to try a transform before writing it.',
  {
    before: z.string(),
    after: z.string(),
    scope: pairScope
      .optional()
      .describe(
        'By default each function is judged alone. Use module for an interprocedural transform, ' +
          'which may fit an internal function to its callers.',
      ),
    toolchain,
  },
  async (input, { ask }) => {
    const data = await ask('judgePair', input);
    const verdicts = {
      wrong: 'Wrong',
      proved: 'Proved correct',
      'no-counterexample': 'No counterexample was found, which is no proof',
      unknown: 'No verdict',
    };
    const parts = [say.quoted(verdicts[data.verdict], data.summary), say.quoted('Counterexample', data.counterexample)];
    return { text: parts.flat().join('\n\n'), data };
  },
);

const runTool = tool(
  "Runs the toolchain's opt, llc, clang or gcc on one input, rebuilt with the edits to its source, and gives the " +
    'IR or assembly that it prints. Flags that load code are refused, and those that write files are left out.',
  {
    tool: z.enum(compilerNames),
    ...pick(inputFields, 'text', 'path', 'args'),
    baseline: z.boolean().optional().describe('Run it as it was before the edits.'),
    toolchain,
  },
  async ({ tool: compiler, text, path, ...options }, context) => {
    const { args = [] } = options;
    const { dropped } = screenFlags(compiler, args, { trusted: false });
    const source = sourceOf({ text, path }, context);
    const run = await context.ask('runTool', { ...options, source, compiler, emitIr: args.includes('-emit-llvm') });
    const [stdout, stderr] = [say.clipped(run.stdout, 12_000), say.clipped(run.stderr)];
    const parts = [
      say.quoted(`${compiler} ${run.ending}`, run.command),
      say.quoted('Flags that were left out', dropped),
      say.quoted('Output', stdout, Infinity),
      say.quoted('Error output', stderr, Infinity),
    ];
    return { text: parts.flat().join('\n\n'), data: { ...run, stdout, stderr, dropped } };
  },
);

const checkFix = tool(
  "Rebuilds the edits made to the compiler's source, and says whether they fix the failure. It objects to an edit " +
    'that removes an assertion, switches a transform off or fits only the reproducer. May take minutes.',
  {
    ...caseFields,
    full: z.boolean().optional().describe('Also run the regression tests that reach the edit. Do this last.'),
  },
  async ({ full = false, ...input }, context) => {
    const checked = await context.ask('checkFix', { ...caseOf(input, context), lit: full });
    const { fixed, summary, changedFiles, compileErrors, objections, lit } = checked;
    const notes = notesFor(checked, 'model');
    const details = say.fixText(checked);
    const data = {
      fixed,
      needsTestUpdates: checked.needsTestUpdates,
      checksPatch: lit?.checksPatch,
      summary,
      changedFiles,
      compileErrors,
      objections,
      newFailures: lit?.newFailures,
      notes,
    };
    return { text: details, data: { ...data, details } };
  },
);

const regressionTest = tool(
  'After check_fix accepts an edit, gives a lit test that was seen to fail without it and to pass with it. ' +
    'It writes no file.',
  caseFields,
  async (input, context) => {
    const { text, path, runLine, notes } = await context.ask('regressionTest', caseOf(input, context));
    return { text: `It belongs at ${path}.\n${say.fenced(text, Infinity)}`, data: { text, path, runLine, notes } };
  },
);

const langref = tool(
  "Gives what this LLVM's Language Reference says of opcodes, flags, attributes and intrinsics.",
  {
    words: z.array(z.string()).describe('Such as ["udiv", "nsw", "llvm.ctpop"].'),
    instruction: z.string().optional().describe('The opcode that a flag among the words belongs to.'),
    toolchain,
  },
  async (input, { ask }) => {
    const sections = await ask('langref', input);
    const unknown = input.words.filter((word) => !sections.some((section) => section.word === word));
    const parts = sections.flatMap(({ title, markdown }) => say.quoted(title, markdown, 12_000));
    return { text: [...parts, ...say.quoted('Not in LangRef', unknown)].join('\n\n'), data: { sections, unknown } };
  },
);

/** The others rebuild the edits to the compiler's source and run it, so a client should ask its user first. */
export const readOnlyTools = new Set(['suspect_lines', 'read_source', 'langref']);

/** What a model can call, over MCP and in the editor's chat. */
export const tools: Record<string, Tool> = {
  isolate,
  suspect_lines: suspectLines,
  read_source: readSource,
  reduce,
  judge_ir: judgeIr,
  run_tool: runTool,
  check_fix: checkFix,
  regression_test: regressionTest,
  langref,
};
