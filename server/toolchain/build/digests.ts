// Hashes files, and remembers the hashes between builds.
import { readFileSync, statSync } from 'node:fs';
import { readJson, sha256, writeJson } from '../../base/storage/cache';

const absent = 'absent';

/** Changes whenever the file is written. The change time also catches a copy that keeps the modification time. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.mtimeMs}/${stats.ctimeMs}/${stats.size}` : absent;
}

export type Hashes = Pick<Digests, 'of' | 'changedSince'>;

/** Hashes of files as one build first saw them. A file is read again only when its stamp has changed. */
export class Digests {
  private readonly saved: Map<string, [stamp: string, hash: string]>;
  private readonly seen = new Map<string, [stamp: string, hash: string]>();

  constructor(private readonly file: string) {
    this.saved = new Map(readJson<[string, [string, string]][]>(file));
  }

  of(path: string): string {
    let entry = this.seen.get(path);
    if (!entry) {
      const stamp = stampOf(path);
      entry = this.saved.get(path);
      if (entry?.[0] !== stamp) entry = [stamp, stamp === absent ? absent : sha256(readFileSync(path))];
      this.seen.set(path, entry);
    }
    return entry[1];
  }

  /** The same, as if these files had other hashes. */
  with(hashes: ReadonlyMap<string, string>): Hashes {
    return {
      of: (path) => hashes.get(path) ?? this.of(path),
      changedSince: (path) => !hashes.has(path) && this.changedSince(path),
    };
  }

  /** Whether the file was written after this build hashed it. */
  changedSince(path: string): boolean {
    const entry = this.seen.get(path);
    return entry !== undefined && entry[0] !== stampOf(path);
  }

  /** The hashes only save time, so a cache that cannot be written is no error. */
  save(): Promise<void> {
    return writeJson(this.file, [...this.seen]).catch(() => undefined);
  }
}
