// Exports a report as SARIF.
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import type { RankedSpan, Report } from '../../base/protocol/report';

const resultCount = 25;

/** SARIF 2.1.0: one result for each of the hottest spans, or one on the reproducer where nothing is ranked. */
export function toSarif(report: Report): object {
  const { failure, toolchain, spans, reproducer } = report;
  const causalSteps = report.steps.filter((step) => step.causal).map(({ text, role }) => ({ text, role }));
  const onReproducer = {
    ruleId: failure.kind,
    level: 'error',
    message: message(`${failure.summary} Causal passes: ${causalSteps.map(({ text }) => text).join(', ') || 'none'}.`),
    locations: [{ physicalLocation: { artifactLocation: { uri: toUri(reproducer.name) } } }],
  };
  const run = {
    tool: {
      driver: {
        name: 'Faultline',
        version,
        rules: [{ id: failure.kind, shortDescription: { text: `Code suspected of causing a ${failure.kind}` } }],
      },
    },
    originalUriBaseIds: toolchain.sourceRoot && { SRCROOT: { uri: pathToFileURL(`${toolchain.sourceRoot}/`).href } },
    results:
      spans.length > 0 ? spans.slice(0, resultCount).map((span, at) => toResult(report, span, at)) : [onReproducer],
    properties: {
      failure: failure.summary,
      reproducer,
      command: report.command,
      case: report.case,
      causalSteps,
      story: report.explanation?.story,
      wrongChanges: report.explanation?.changes.filter(({ wrong }) => wrong),
      decisiveBranches: report.explanation?.branches,
      notes: report.notes,
    },
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}

function toResult({ failure, spans }: Report, span: RankedSpan, index: number): object {
  const startLine = Math.max(span.line, 1);
  const region = { startLine, endLine: Math.max(span.endLine, startLine) };
  const physicalLocation = { artifactLocation: { uri: toUri(span.path), uriBaseId: 'SRCROOT' }, region };
  const share = span.score / spans[0]!.score;
  return {
    ruleId: failure.kind,
    level: index < 5 ? 'warning' : 'note',
    rank: share > 0 ? Math.min(100, Math.round(share * 1000) / 10) : 0,
    message: message([`Suspect ${index + 1} for this ${failure.kind}: ${failure.summary}`, ...span.reasons].join('\n')),
    locations: [{ physicalLocation, logicalLocations: [{ fullyQualifiedName: span.function, kind: 'function' }] }],
  };
}

/** SARIF reads `[a](b)` as a link and `{0}` as a placeholder, even in plain text. */
function message(text: string): { text: string } {
  return { text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function toUri(path: string): string {
  // The round trip replaces lone surrogates, on which encodeURIComponent throws.
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}
