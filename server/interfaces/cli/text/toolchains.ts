// Writes the table of toolchains.
import type { ToolchainInfo } from '../../../base/protocol/operations';
import { table } from '../terminal';

export function toolchainsText(toolchains: readonly ToolchainInfo[]): string {
  if (toolchains.length === 0) return 'There is no toolchain yet. Run "faultline prepare" to make one.';
  const rows = toolchains.map(({ id, version, sizeBytes, libraries, sourceRoot, default: isDefault }) => [
    isDefault ? '*' : '',
    id,
    version,
    sizeBytes ? `${Math.ceil(sizeBytes / 2 ** 20)} MB` : '-',
    libraries.length > 3 ? `${libraries.length} libraries` : libraries.join(',') || 'nothing',
    sourceRoot ?? '-',
  ]);
  const problems = toolchains
    .flatMap(({ problem, lost = [] }) => [problem ?? [], lost].flat())
    .flatMap((text) => ['', text]);
  return [...table([['', 'ID', 'VERSION', 'SIZE', 'INSTRUMENTED', 'SOURCE'], ...rows]), ...problems].join('\n');
}
