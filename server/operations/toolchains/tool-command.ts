// Says how to start one of a toolchain's tools.
import { isCode } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Host, ToolCommand, ToolRequest } from '../../base/protocol/operations';
import { isPrepared } from './catalogue';
import { lookUp, resolveToolchain } from './resolve';

/** How to start one of a toolchain's tools: with the source as it is now, or as it was last prepared. */
export async function toolCommand({ tool: name, toolchain, baseline }: ToolRequest, host: Host): Promise<ToolCommand> {
  const query = { id: toolchain, family: /^(gcc|g\+\+|cc1)$/.test(name) ? 'gcc' : 'llvm' } as const;
  const entry = await lookUp(query, host);
  if (baseline && isPrepared(entry) && !entry.baselineTools) throw errorOf('no-baseline-tool', { toolchain: entry.id });
  const kept = baseline && isPrepared(entry) ? entry.baselineTools : undefined;
  const { tools, notes } = kept ? { tools: kept, notes: [] } : await resolveToolchain(query, host);
  // Running the old tool in silence would pass for a test of the edit.
  const stale = notes.find((note) => isCode(note, 'stale-toolchain'));
  if (stale) throw errorOf('tools-are-stale', { stale }).offering('show-log');
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (tool) return { program: tool.path, args: tool.args ?? [] };
  throw errorOf('unknown-tool', { toolchain: entry.id, name, tools: Object.keys(tools) });
}
