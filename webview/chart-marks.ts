// Draws the cells, labels, bands and axis of the timeline chart.
import type { ScaleLinear } from 'd3';
import { placeLabels, roles, type Band, type Row } from './layout';
import type { Box } from './toolkit';

export interface Scene {
  rows: Row[];
  bands: Band[];
  /** From a row's index to pixels. */
  x: ScaleLinear<number, number>;
  width: number;
  selected?: number;
  firstShownAt?: number;
  isMatch(row: Row): boolean;
}

type Layer = Box<SVGGElement>;

const laneHeight = 15;
const lanes = 2;
const markY = lanes * laneHeight + 9;
const cellTop = markY + 8;
const cellHeight = 24;
const bandTop = cellTop + cellHeight + 3;
const bandHeight = 17;
const characterWidth = 6.7;

export function chartHeight(bands: Band[]): number {
  const depth = bands.reduce((deepest, band) => Math.max(deepest, band.depth + 1), 0);
  return bandTop + depth * bandHeight + 18;
}

function shape(parent: Layer, tag: string, attributes: Record<string, string | number>) {
  const made = parent.append<SVGElement>(tag);
  for (const [name, value] of Object.entries(attributes)) made.attr(name, value);
  return made;
}

function fit(text: string, pixels: number): string {
  const room = Math.floor((pixels - 8) / characterWidth);
  return text.length <= room ? text : room >= 4 ? `${text.slice(0, room - 1)}…` : '';
}

function inSight({ rows, x, width }: Scene) {
  return rows
    .map((row, index) => ({ row, left: x(index), right: x(index + 1), middle: x(index + 0.5) }))
    .filter(({ left, right }) => right > 0 && left < width);
}

export function drawCells(layer: Layer, scene: Scene, onChoose: (row: Row, open: boolean) => void): void {
  // Causal steps are drawn last and never thinner than this, so that they show among 500.
  const thinnestCausal = 4;
  const pitch = scene.x(1) - scene.x(0);
  // Where steps are thinner than a pixel, one cell stands for several.
  const stride = pitch < 1 ? Math.ceil(3 / pitch) : 1;
  const standsOut = (row: Row) => row.causal || row.id === scene.selected;
  const cells = inSight(scene)
    .filter(
      ({ row }, at, all) =>
        at % stride === 0 || standsOut(row) || (scene.isMatch(row) && !scene.isMatch(all[at - 1]!.row)),
    )
    .sort((a, b) => Number(a.row.causal) - Number(b.row.causal));
  const groups = layer
    .selectAll<SVGGElement, (typeof cells)[number]>('g')
    .data(cells, ({ row }) => row.number)
    .join((enter) => {
      const group = enter.append('g');
      for (const tag of ['rect', 'text', 'title']) group.append(tag);
      return group;
    })
    .attr('class', ({ row }) => `cell ${row.role}`)
    .classed('selected', ({ row }) => row.id === scene.selected)
    .classed('faded', ({ row }) => !scene.isMatch(row))
    .on('click', (_, { row }) => onChoose(row, false))
    .on('dblclick', (_, { row }) => onChoose(row, true));
  const widthOf = (row: Row) => Math.max(pitch > 4 ? pitch - 1 : pitch * stride, standsOut(row) ? thinnestCausal : 0);
  groups
    .select('rect')
    .attr('x', ({ row, middle }) => middle - widthOf(row) / 2)
    .attr('y', cellTop)
    .attr('width', ({ row }) => widthOf(row))
    .attr('height', cellHeight)
    .classed('thin', pitch <= 4);
  groups
    .select('text')
    .attr('x', ({ middle }) => middle)
    .attr('y', cellTop + cellHeight / 2)
    .text(({ row }) => fit(row.name, pitch));
  groups.select('title').text(({ row }) => `${row.number}. ${row.text} (${roles[row.role].label})`);
}

export function drawCallouts(layer: Layer, scene: Scene, onChoose: (row: Row, open: boolean) => void): void {
  // A chain keeps whole stages, whose marks would run together.
  const hasRoom = scene.x(1) - scene.x(0) >= 9;
  const marked = inSight(scene).filter(({ row }) => row.causal || (row.role === 'kept' && hasRoom));
  const weight = (row: Row) => (row.role === 'guilty' ? 2 : Number(row.id === scene.selected));
  const unnamed = marked
    .filter(({ row, left, right }) => row.causal && fit(row.name, right - left) !== row.name)
    .sort((a, b) => weight(b.row) - weight(a.row))
    .map(({ row, middle }) => ({ row, x: middle, width: row.name.length * characterWidth }));
  const labels = placeLabels(unnamed, lanes, scene.width);
  const baseline = (lane: number) => (lanes - lane) * laneHeight - 2;

  layer.selectChildren().remove();
  for (const { x, lane } of labels.filter((label) => label.lane > 0)) {
    shape(layer, 'path', { class: 'leader', d: `M${x},${baseline(lane) + 3}V${markY - 6}` });
  }
  const text = (row: Row, kind: string, x: number, y: number, content: string) =>
    shape(layer, 'text', { class: `${kind} ${row.role}`, x, y })
      .text(content)
      .on('click', () => onChoose(row, false));
  for (const { row, left, width, lane } of labels) text(row, 'callout', left + width / 2, baseline(lane), row.name);
  for (const { row, middle } of marked) text(row, 'mark', middle, markY, roles[row.role].mark);
}

export function drawBands(layer: Layer, { bands, x, width }: Scene): void {
  layer.selectChildren().remove();
  for (const { name, depth, start, end } of bands) {
    const [left, right] = [Math.max(x(start), 0), Math.min(x(end), width)];
    if (right - left < 1) continue;
    const top = bandTop + depth * bandHeight;
    const band = layer.append('g').attr('class', 'band');
    const height = bandHeight - 2;
    shape(band, 'rect', { x: left + 0.5, y: top, width: Math.max(right - left - 1, 0.5), height });
    shape(band, 'text', { x: left + 4, y: top + height / 2 }).text(fit(name.replace(/<.*/, ''), right - left));
    band.append('title').text(name);
  }
}

/** Step numbers, and a line where the failure first shows. */
export function drawAxis(layer: Layer, scene: Scene): void {
  const { rows, x, width } = scene;
  const baseline = chartHeight(scene.bands) - 4;
  layer.selectChildren().remove();
  const text = (at: number, content: string) => shape(layer, 'text', { x: at, y: baseline }).text(content);

  const failing = inSight(scene).find(({ row }) => row.id === scene.firstShownAt);
  let taken: (at: number) => boolean = () => false;
  if (failing) {
    const note = 'failure first shows';
    const at = Math.min(failing.right, width - 1);
    const noteWidth = note.length * characterWidth;
    const left = at + noteWidth + 4 > width ? at - noteWidth - 4 : at + 4;
    shape(layer, 'path', { class: 'failure', d: `M${at},${cellTop}V${baseline + 3}` });
    text(left < at ? at - 4 : left, note)
      .attr('class', 'failure')
      .style('text-anchor', left < at ? 'end' : 'start');
    taken = (tick) => tick > left - 16 && tick < left + noteWidth + 16;
  }
  const isStep = (tick: number) => Number.isInteger(tick) && tick >= 1 && rows[tick - 1];
  for (const tick of x.ticks(Math.max(2, width / 90)).filter(isStep)) {
    const at = x(tick - 0.5);
    if (at > 8 && at < width - 10 && !taken(at)) text(at, String(rows[tick - 1]!.number));
  }
}
