import { expect, it } from 'vitest';
import { contributes } from '../../../package.json';
import { tools } from '../../../server/operations/model-tools';

it('declares to the editor the same tools as MCP serves', () => {
  expect(contributes.languageModelTools.map((it) => [it.name, it.modelDescription, it.inputSchema])).toEqual(
    Object.entries(tools).map(([name, tool]) => [`faultline_${name}`, tool.description, tool.inputSchema()]),
  );
});
