import { migrateReport } from '../../../server/base/protocol/migration';
import type { RankedSpan, Report, SavedReport, Step } from '../../../server/base/protocol/report';

export function span(path: string, line: number, score: number, steps = [2]): RankedSpan {
  return { path, line, endLine: line, score, steps, function: 'fold', reasons: [] };
}

export function step(id: number, name: string, role: Step['role'], nesting: string[] = []): Step {
  return { id, name, text: name, nesting, role, causal: role === 'guilty' || role === 'preparing' };
}

export function sampleReport(change: Partial<SavedReport> = {}): Report {
  return migrateReport({
    schemaVersion: 1,
    createdAt: '2025-01-01T00:00:00Z',
    complete: true,
    ranker: 'default',
    seed: 1,
    reproducer: { name: 'a.ll', language: 'll', text: 'define void @f() {\n  ret void\n}\n', origin: 'the file' },
    command: { compiler: 'opt', args: ['-passes=sroa,gvn'] },
    toolchain: { id: 'sample', family: 'llvm', version: '19', libraries: ['Scalar'] },
    failure: { kind: 'crash', summary: 'Assertion failed', signature: 'assertion', stack: [] },
    steps: [step(1, 'sroa', 'preparing'), step(2, 'gvn', 'guilty')],
    files: [{ path: 'llvm/GVN.cpp', score: 1, steps: [2] }],
    functions: [],
    spans: [span('llvm/GVN.cpp', 1, 1)],
    sourceHashes: {},
    notes: [],
    stats: { compilerRuns: 3, seconds: 1 },
    ...change,
  });
}
