import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { cliPath } from './cli';

/** The official client, connected to `faultline mcp` in a workspace, for the current test. */
export async function connect(workspace: string, options: string[] = [], env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [cliPath, 'mcp', ...options];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: workspace, env: { ...process.env, ...env } }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, input = {}, requestOptions = {}) {
    const answer = await client.callTool({ name, arguments: input }, undefined, { timeout: 1e6, ...requestOptions });
    return { text: answer.content[0].text, data: answer.structuredContent, isError: answer.isError === true };
  }
  return { client, call };
}
