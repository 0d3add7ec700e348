// Recovers the compiler's source files as they were when a run measured them.
import type { Result } from './active-result';
import type { History } from './history';
import { sha256 } from './source-root';

export interface Baseline {
  text: string;
  /** False where the measured text is lost, and this is the file as it was first seen. */
  exact: boolean;
}

/** The compiler's files as they were measured, which an edit and a save leave nowhere in the checkout. */
export class MeasuredTexts {
  /** By the hash in the report. */
  private readonly found = new Map<string, Baseline>();
  private readonly keptInHistory = new Set<string>();

  constructor(
    private readonly history: History,
    private readonly fromToolchain: (hash: string) => Promise<string | undefined>,
  ) {}

  async of(result: Result, path: string, current: string): Promise<Baseline> {
    const hash = result.report.sourceHashes[path];
    const key = hash ?? `${result.report.createdAt} ${path}`;
    if (hash && !this.found.get(key)?.exact) {
      const text = await this.seek(result, path, hash);
      if (text !== undefined) this.found.set(key, { text, exact: true });
    }
    // Failing that, heat at least follows the edits that are made from now on.
    if (!this.found.has(key)) this.found.set(key, { text: current, exact: !hash });
    const baseline = this.found.get(key)!;

    // The toolchain forgets the text when it is prepared again, and never had that of a rebuilt edit.
    const copy = `${result.id} ${hash}`;
    if (hash && baseline.exact && baseline.text !== current && !this.keptInHistory.has(copy)) {
      if (await this.history.keepSource(result.id, hash, baseline.text)) this.keptInHistory.add(copy);
    }
    return baseline;
  }

  private async seek({ id, roots }: Result, path: string, hash: string): Promise<string | undefined> {
    for (const root of roots) {
      const content = await root.read(path);
      if (content && sha256(content) === hash) return content.toString();
    }
    // Only the checkouts can have changed since the last search.
    if (this.found.has(hash)) return undefined;
    return (await this.history.source(id, hash)) ?? this.fromToolchain(hash);
  }
}
