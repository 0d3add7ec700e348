// Says how to start one of a toolchain's tools.
import { isCode } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Host, ToolCommand, ToolRequest } from '../../base/protocol/operations';
import { resolveToolchain } from './resolve';

/** How to start one of a toolchain's tools: with the source as it is now, or without the user's edit. */
export async function toolCommand({ tool: name, toolchain, baseline }: ToolRequest, host: Host): Promise<ToolCommand> {
  const query = { id: toolchain, family: /^(gcc|g\+\+|cc1)$/.test(name) ? 'gcc' : 'llvm' } as const;
  const { id, tools, notes } = await resolveToolchain(
    { ...query, baseline, only: query.family === 'llvm' ? name : undefined },
    host,
  );
  // Running the old tool in silence would pass for a test of the edit.
  const stale = notes.find((note) => isCode(note, 'stale-toolchain'));
  if (stale) throw errorOf('tools-are-stale', { stale }).offering('show-log');
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (tool) return { program: tool.path, args: tool.args ?? [] };
  throw errorOf('unknown-tool', { toolchain: id, name, tools: Object.keys(tools) });
}
