// The tree of suspect files, functions and lines.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { RankedFile, RankedFunction } from '../../server/base/protocol/report';
import { shorten } from '../../server/base/text/phrases';
import { printable } from '../../server/base/text/printable';
import { confidenceSentence } from '../../server/base/text/report-text';
import { nearest } from '../results/line-map';
import { heatLevel, type Ranked, type Suspect } from '../results/ranking';
import { codeOf, renumbered, standing, verdict } from '../results/wording';
import type { Services } from '../services';
import { count } from '../shell/plain-text';
import { setting } from '../shell/settings';

type Node =
  | { kind: 'file'; item: Ranked<RankedFile>; id: string; open: boolean }
  | { kind: 'function'; item: Ranked<RankedFunction>; id: string; open: boolean; reasons: string[] }
  | { kind: 'line'; item: Suspect; id: string; now: number; text?: string; reasons: string[] };

/** Holds the tail of a long list, so that one file's functions do not push the next file out of sight. */
interface More {
  kind: 'more';
  id: string;
  rest: Node[];
}

const shownAtFirst = 3;

export function activate(services: Services): void {
  const { active, sources } = services;
  const view = vscode.window.createTreeView<Node | More>('faultline.suspects', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: sources.onDidChange,
      getChildren: async (parent) => (parent?.kind === 'more' ? parent.rest : folded(await children(services, parent))),
      getTreeItem: (node) => (node.kind === 'more' ? moreItem(node) : treeItem(services, node)),
    },
  });
  services.own(
    view,
    active.onDidChange(() => {
      const report = active.current?.report;
      view.description = report && printable(report.reproducer.name);
      view.message = heading(services);
    }),
  );
}

function heading({ active }: Services): string | undefined {
  if (!active.current) return undefined;
  const { report, status } = active.current;
  const step = report.steps.find(({ id }) => id === active.step);
  if (step) return `Only the code that ${step.name} runs.`;
  if (report.files.length > 0 && !setting('heat.enabled')) return 'Heat is off in the editor.';
  if (report.files.length > 0) return status === 'finished' ? confidenceSentence(report) : 'This ranking is not final.';
  return status === 'running' ? 'No lines are ranked yet.' : `No lines are ranked for this ${verdict(report)}.`;
}

async function children({ active, sources }: Services, parent?: Node): Promise<Node[]> {
  const { ranking, current } = active;
  if (!parent) {
    return ranking.files.map((item, index) => ({
      kind: 'file',
      item,
      id: `${current?.id}/${index}:${item.path}`,
      open: ranking.functions.slice(0, shownAtFirst).some(({ path }) => path === item.path),
    }));
  }
  if (parent.kind === 'line') return [];
  const source = await sources.at(parent.item.path);
  const now = (line: number) => nearest(source?.now, line);
  const reasonsOf = ({ reasons, path }: Suspect | RankedFunction) => renumbered(reasons, path, now);
  if (parent.kind === 'file') {
    const functions = ranking.functions.filter(({ path }) => path === parent.item.path);
    return functions.map((item, index) => ({
      kind: 'function',
      item,
      id: `${parent.id}/${index}:${item.line}`,
      open: item === ranking.functions[0],
      reasons: reasonsOf(item),
    }));
  }
  return ranking.spansOf(parent.item).map((item, index) => ({
    kind: 'line',
    item,
    id: `${parent.id}/${index}`,
    now: now(item.line),
    text: codeOf(item, source),
    reasons: reasonsOf(item),
  }));
}

function folded(nodes: Node[]): (Node | More)[] {
  const rest = nodes.slice(shownAtFirst);
  return rest.length > 1 ? [...nodes.slice(0, shownAtFirst), { kind: 'more', id: `${rest[0]!.id}…`, rest }] : nodes;
}

function moreItem({ id, rest }: More): vscode.TreeItem {
  const label = count(rest.length, `more ${rest[0]!.kind}`);
  return { id, label, collapsibleState: vscode.TreeItemCollapsibleState.Collapsed };
}

function treeItem({ active }: Services, node: Node): vscode.TreeItem {
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const { rank, shownRank, path } = node.item;
  const isHottest = heatLevel(shownRank) === 4 && !active.ranking.isFlat;
  const row = (label: string, description: string, icon: string, at: { line: number } | undefined, why: string[]) => ({
    id: node.id,
    label: printable(`#${rank}  ${label}`),
    description: printable(description),
    tooltip: printable([`Suspect ${node.kind} ${standing(node.item)}: ${label}`, path, ...why].join('\n')),
    iconPath: new vscode.ThemeIcon(icon, isHottest ? new vscode.ThemeColor('faultline.rankForeground') : undefined),
    collapsibleState: node.kind === 'line' ? undefined : node.open ? Expanded : Collapsed,
    contextValue: node.kind,
    command: { title: 'Open', command: 'faultline.reveal', arguments: [{ path, line: at?.line ?? 1 }, true] },
  });
  if (node.kind === 'file') {
    const best = active.ranking.spans.find((span) => span.path === path);
    return row(posix.basename(path), posix.dirname(path), 'file-code', best, []);
  }
  if (node.kind === 'function') {
    // The side bar is narrow, and the class says less than the method.
    const [, owner = '', name = node.item.name] = /^(.*)::(.+)$/.exec(node.item.name) ?? [];
    return row(name, owner, 'symbol-method', active.ranking.spansOf(node.item)[0] ?? node.item, node.reasons);
  }
  return row(`line ${node.now}`, shorten(node.text ?? '', 120), 'flame', node.item, node.reasons);
}
