// From an option's text to the type that a request has. What is allowed is up to the request's schema.
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { messageOf } from '../../base/diagnostics/errors';
import type { Shard } from '../../base/protocol/operations';
import { splitWords } from '../../base/text/shell-words';

export const decimal = (text: string) => (/^\d*\.?\d+$/.test(text) ? Number(text) : NaN);

export function words(text: string): string[] {
  try {
    return splitWords(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

export function commaList(text: string, earlier: unknown): string[] {
  return [...(Array.isArray(earlier) ? earlier : []), ...text.split(/[,\s]+/).filter(Boolean)];
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Absolute, because trials run in a scratch folder. */
export const path = (text: string) => resolve(text);

/** A bare name is left for PATH. */
export const program = (text: string) => (text.includes('/') ? resolve(text) : text);

export function shard(text: string): Shard {
  const [index = NaN, count = NaN] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  return { index, count };
}
