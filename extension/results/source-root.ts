// Resolves a report's paths inside a checkout of the compiler.
import { createHash } from 'node:crypto';
import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { Report } from '../../server/base/protocol/report';

/** A checkout of the compiler. Every path from a report goes through here, and none leads out. */
export class SourceRoot {
  private constructor(
    readonly directory: string,
    private readonly real: string,
  ) {}

  /** Undefined unless the folder holds the sources of the report's compiler, in a folder named after it. */
  static async open(directory: string, report: Report): Promise<SourceRoot | undefined> {
    const sources = await stat(join(directory, report.toolchain.family)).catch(() => undefined);
    return sources?.isDirectory() ? new SourceRoot(directory, await realpath(directory)) : undefined;
  }

  /** The file that a report means, if it is a regular file that lies inside once links are followed. */
  async locate(path: string): Promise<string | undefined> {
    const file = join(this.directory, path);
    if ((await this.pathOf(file)) === undefined) return undefined;
    return (await stat(file).catch(() => undefined))?.isFile() ? file : undefined;
  }

  /** What a report would call this file. */
  async pathOf(file: string): Promise<string | undefined> {
    const real = await realpath(file).catch(() => undefined);
    if (!real) return undefined;
    const parts = relative(this.real, real).split(sep);
    return parts[0] === '..' || isAbsolute(parts[0]!) ? undefined : parts.join('/');
  }

  async read(path: string): Promise<Buffer | undefined> {
    const file = await this.locate(path);
    return file ? readFile(file).catch(() => undefined) : undefined;
  }
}

export const sha256 = (content: Buffer | string) => createHash('sha256').update(content).digest('hex');

/** Only for a report from our own server. The `sourceRoot` of a saved one could name any folder. */
export async function ownRoots(report: Report): Promise<SourceRoot[]> {
  const root = report.toolchain.sourceRoot && (await SourceRoot.open(report.toolchain.sourceRoot, report));
  return root ? [root] : [];
}

/**
 * Of the folders that the user already relies on, those that hold this compiler, the closest match first. The report's
 * own `sourceRoot` only breaks a tie: it could name any folder on this machine.
 */
export async function matchSourceRoots(report: Report, trusted: string[]): Promise<SourceRoot[]> {
  const sample = report.files.slice(0, 5).map((file) => file.path);
  const matches: { root: SourceRoot; score: number }[] = [];
  for (const directory of new Set(trusted)) {
    const root = await SourceRoot.open(directory, report);
    if (!root) continue;
    let score = directory === report.toolchain.sourceRoot ? 0.5 : 0;
    for (const path of sample) {
      const content = await root.read(path);
      if (content) score += sha256(content) === report.sourceHashes[path] ? 2 : 1;
    }
    matches.push({ root, score });
  }
  return matches.sort((a, b) => b.score - a.score).map(({ root }) => root);
}
