// Small schemas that the others share.
import * as z from 'zod';
import { passDrivers } from './pass-drivers';

export const compilerNames = ['opt', 'llc', 'clang', 'gcc', ...passDrivers.map(({ tool }) => tool)] as const;

export const sourcePath = z
  .string()
  .refine((path) => !/^[/\\]|^[a-z]:|(^|[/\\])\.\.([/\\]|$)/i.test(path), 'must lie under the source root');

export const diagnostics = z.array(
  z.object({ code: z.string(), severity: z.enum(['note', 'warning', 'error']), data: z.custom<object>(Boolean) }),
);

export const strings = z.array(z.string());

/** `other` is no verdict. */
export const outcome = z.enum(['fail', 'pass', 'other']);

export const line = z.number().int().nonnegative();
