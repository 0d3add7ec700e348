import { wordsOf } from '../../base/diagnostics';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host, ToolCommand, ToolRequest } from '../../base/protocol/operations';
import { isPrepared } from './catalogue';
import { lookUp, resolveToolchain } from './resolve';

/** How to start one of a toolchain's tools: with the source as it is now, or as it was last prepared. */
export async function toolCommand({ tool: name, toolchain, baseline }: ToolRequest, host: Host): Promise<ToolCommand> {
  const query = { id: toolchain, family: /^(gcc|g\+\+|cc1)$/.test(name) ? 'gcc' : 'llvm' } as const;
  const entry = await lookUp(query, host);
  if (baseline && isPrepared(entry) && !entry.baselineTools) {
    const wayOut = 'Run it without --baseline.';
    throw new FaultlineError('setup', `Toolchain ${entry.id} keeps no tools from before your edits. ${wayOut}`);
  }
  const kept = baseline && isPrepared(entry) ? entry.baselineTools : undefined;
  const { tools, notes } = kept ? { tools: kept, notes: [] } : await resolveToolchain(query, host);
  // Running the old tool in silence would pass for a test of the edit.
  const stale = notes.map((it) => wordsOf(it)).find((note) => note.startsWith('This toolchain is stale'));
  if (stale) throw new FaultlineError('setup', stale, 'show-log');
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (tool) return { program: tool.path, args: tool.args ?? [] };
  const choices = Object.keys(tools).join(', ');
  throw new FaultlineError('bad-input', `Toolchain ${entry.id} has no tool "${name}". It has: ${choices}.`);
}
