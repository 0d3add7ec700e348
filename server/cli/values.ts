import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Shard } from '../batch/discover';
import { messageOf } from '../protocol/errors';
import { splitWords } from '../protocol/shell-words';

export function wholeNumber(least: number, most = 2 ** 32 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function seconds(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0 && Number(text) <= 1e6) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds above 0, such as 10 or 0.5.');
}

export function words(text: string): string[] {
  try {
    return splitWords(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

export function commaList(text: string, earlier: unknown): string[] {
  const items = text.split(/[,\s]+/).filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError('Give one name or more, parted by commas.');
  return Array.isArray(earlier) ? [...earlier, ...items] : items;
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Absolute, because trials run in a scratch folder. */
export function existingFile(text: string): string {
  if (statSync(text, { throwIfNoEntry: false })?.isFile()) return resolve(text);
  throw new InvalidArgumentError('There is no such file.');
}

/** A bare name is left for PATH. */
export function program(text: string): string {
  return text.includes('/') ? resolve(text) : text;
}

export function shard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,5})\/(\d{1,5})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give i/n with i from 1 to n, such as 2/8.');
}
