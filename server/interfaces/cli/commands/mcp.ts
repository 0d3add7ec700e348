// The `mcp` command.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { errorOf } from '../../../base/diagnostics/errors';
import { withHost } from '../host';
import * as values from '../values';

interface McpOptions {
  workspace?: string[];
  allowPrograms?: boolean;
  verbose?: boolean;
  sandbox: boolean;
}

export function addMcp(program: Command): Command {
  return program
    .command('mcp')
    .description('serve the tools for a coding agent, over MCP on standard input and output')
    .option('--workspace <folder>', 'what the model may read (repeats; default: the current folder)', values.repeated)
    .option('--allow-programs', 'let it run the programs that it gives as reproducers, in the sandbox')
    .option('--verbose', 'show the log on standard error')
    .action(async ({ workspace = ['.'], allowPrograms = false, ...options }: McpOptions) => {
      const folders = workspace.map((folder) => resolve(folder));
      const missing = folders.find((folder) => !statSync(folder, { throwIfNoEntry: false })?.isDirectory());
      if (missing) throw errorOf('workspace-not-folder', { path: missing });
      const { serve } = await import('../../mcp/serve');
      // Some clients start their servers in the root folder, which is nobody's choice of a workspace.
      const readable = folders.filter((folder, index) => folder !== '/' || workspace[index] === '/');
      await withHost(options, (host) => serve({ folders: readable, programs: allowPrograms }, host));
    });
}
