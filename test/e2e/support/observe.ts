import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniqBy } from 'lodash-es';
import { parseReport, type Report } from '../../../server/base/protocol/report';
import type { Session } from './session';

/** The newest report in the extension's history. */
export function latestReport({ storage }: Session): Report {
  const history = join(storage, 'history');
  const newest = readdirSync(history).sort().at(-1)!;
  return parseReport(readFileSync(join(history, newest, 'report.json'), 'utf8'));
}

/** Ids of this session's processes whose command line matches. They inherit its folder for temporary files. */
export function processes({ temporary }: Session, command: RegExp): number[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const ours = readFileSync(`/proc/${pid}/environ`, 'latin1').includes(`TMPDIR=${temporary}`);
      return ours && command.test(readFileSync(`/proc/${pid}/cmdline`, 'latin1')) ? Number(pid) : [];
    } catch {
      return [];
    }
  });
}

export const languageServer = /faultline[^/]*\/dist\/server\.js/;

/** The places that "next line" visits, in order. */
export function stops({ spans }: Report): Report['spans'] {
  const deciding = spans.map((span) => ({ ...span, line: span.decidingLine }));
  return uniqBy(deciding, ({ path, line }) => `${path}:${line}`);
}
