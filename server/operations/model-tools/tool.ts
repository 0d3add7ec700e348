// How a model's tool is defined, and the fields that the tools share.
import { isAbsolute, resolve } from 'node:path';
import * as z from 'zod';
import { errorOf, InvalidField } from '../../base/diagnostics/errors';
import { compilerNames, type Report } from '../../base/protocol/report';
import { printableData } from '../../base/text/printable';
import type { Ask } from '..';

/** What an interface gives to each call of a tool. */
export interface ToolContext {
  /** Performs an operation as a model. */
  ask: Ask;
  /** Where relative paths start. */
  folder: string | undefined;
  /** This conversation's results, oldest first. A result's number is its place here, from 1. */
  reports: Report[];
}

export interface ToolAnswer {
  text: string;
  /** Has to stand alone: some clients, VS Code among them, show a model only this. */
  data: Record<string, unknown>;
}

export interface Tool {
  description: string;
  /** As JSON Schema. */
  inputSchema(): { type: 'object' };
  call(input: unknown, context: ToolContext): Promise<ToolAnswer>;
}

/** A field that the tool does not have is refused, so that a model never believes that it took effect. */
export function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape, z.core.$strict>>, context: ToolContext) => Promise<ToolAnswer>,
): Tool {
  const schema = z.strictObject(shape);
  return {
    description,
    inputSchema: () => ({ ...z.toJSONSchema(schema, { target: 'draft-7' }), $schema: undefined, type: 'object' }),
    async call(input, context) {
      const { data, error } = schema.safeParse(input ?? {});
      if (error) throw new InvalidField(error.issues[0]!.path.map(String), error.issues[0]!.message);
      return printableData(await run(data, context));
    },
  };
}

export const toolchain = z.string().optional().describe("A toolchain's id. By default, the user's choice.");
export const result = z.number().optional().describe('The number of a result of isolate. By default, the latest.');

export const inputFields = {
  text: z.string().optional().describe('LLVM IR, C, C++ or the text of a bug report. A RUN line gives the command.'),
  path: z.string().optional().describe('A file in the workspace, in place of text.'),
  args: z.array(z.string()).optional().describe('Compiler flags, such as ["-passes=instcombine"] or ["-O2"].'),
  compiler: z.enum(compilerNames).optional(),
  toolchain,
};

export const caseFields = { result, ...inputFields };

export function sourceOf({ text, path }: { text?: string; path?: string }, { folder }: ToolContext) {
  if (text !== undefined && path === undefined) return { text, name: 'input' };
  if (path === undefined || text !== undefined) throw errorOf('text-or-path');
  return { path: isAbsolute(path) ? path : resolve(folder ?? '/', path) };
}

export function reportOf(number: number | undefined, { reports }: ToolContext): Report {
  const report = reports[(number ?? reports.length) - 1];
  if (report) return report;
  throw errorOf('no-such-result', { number });
}

/** The request for a new input, or else for the case of an earlier result. */
export function caseOf(input: z.output<z.ZodObject<typeof caseFields>>, context: ToolContext) {
  const { args, compiler, toolchain } = input;
  const isNew = input.text !== undefined || input.path !== undefined;
  const source = isNew ? sourceOf(input, context) : { report: reportOf(input.result, context) };
  return { source, args, compiler, toolchain };
}
