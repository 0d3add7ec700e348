// The zoomable chart of the pass pipeline.
import { scaleLinear, zoom, zoomIdentity, type D3ZoomEvent } from 'd3';
import { chartHeight, drawAxis, drawBands, drawCallouts, drawCells, type Scene } from './chart-marks';
import { remember, state } from './editor';
import { bands, tally, zoomed, type Band, type Row } from './layout';
import type { Box } from './toolkit';

export type ChartData = Pick<Scene, 'rows' | 'selected' | 'firstShownAt' | 'isMatch'>;

const widestCell = 190;

/** The sequence from left to right, with its pass managers below. The step list offers the same by keyboard. */
export class Chart {
  private readonly svg: Box<SVGSVGElement>;
  private readonly layers;
  private readonly zoomer = zoom<SVGSVGElement, unknown>()
    // A plain wheel is left to scroll the page.
    .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta((event: WheelEvent) => -Math.max(-50, Math.min(50, event.deltaY)) / 100)
    .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      const { width } = this;
      remember({ window: [transform.invertX(0) / width, transform.invertX(width) / width] });
      this.draw();
    });
  private data: ChartData & { bands: Band[] } = { rows: [], bands: [], isMatch: () => true };

  constructor(
    parent: Box,
    private readonly onChoose: (row: Row, open: boolean) => void,
  ) {
    this.svg = parent.append('svg').attr('class', 'chart').attr('role', 'img');
    const layer = (name: string) => this.svg.append('g').attr('class', name);
    this.layers = { bands: layer('bands'), cells: layer('cells'), callouts: layer('callouts'), axis: layer('axis') };
    this.svg.call(this.zoomer).on('dblclick.zoom', null);
    new ResizeObserver(() => this.look(state.window)).observe(this.svg.node()!);
  }

  show(data: ChartData): void {
    this.data = { ...data, bands: data.rows === this.data.rows ? this.data.bands : bands(data.rows) };
    this.svg.attr('height', chartHeight(this.data.bands)).attr('aria-label', `Pass timeline. ${tally(data.rows)}`);
    this.look(state.window);
  }

  zoomBy(factor: number): void {
    const [from, to] = state.window;
    const span = Math.min(1, Math.max((to - from) / factor, this.narrowest));
    this.look(zoomed(state.window, span, this.shareOf(this.data.selected)));
  }

  bringIntoSight(id: number): void {
    const [from, to] = state.window;
    const share = this.shareOf(id);
    if (share !== undefined && (share < from || share > to))
      this.look([share - (to - from) / 2, share + (to - from) / 2]);
  }

  look([from, to]: [number, number]): void {
    const { width } = this;
    const span = Math.min(1, Math.max(to - from, this.narrowest));
    const start = Math.max(0, Math.min(from, 1 - span));
    const extent: [[number, number], [number, number]] = [
      [0, 0],
      [width, 1],
    ];
    this.zoomer
      .extent(extent)
      .translateExtent(extent)
      .scaleExtent([1, 1 / this.narrowest]);
    this.svg.call(this.zoomer.transform, zoomIdentity.scale(1 / span).translate(-start * width, 0));
  }

  private get width(): number {
    return Math.max(1, this.svg.node()!.clientWidth);
  }

  /** The smallest share of the sequence that may fill the chart. */
  private get narrowest(): number {
    return Math.min(1, this.width / widestCell / Math.max(1, this.data.rows.length));
  }

  private shareOf(id: number | undefined): number | undefined {
    const index = this.data.rows.findIndex((row) => row.id === id);
    return index < 0 ? undefined : (index + 0.5) / this.data.rows.length;
  }

  private draw(): void {
    const { width, data, layers } = this;
    const domain = state.window.map((share) => share * Math.max(1, data.rows.length));
    const scene = { ...data, width, x: scaleLinear(domain, [0, width]) };
    drawBands(layers.bands, scene);
    drawCells(layers.cells, scene, this.onChoose);
    drawCallouts(layers.callouts, scene, this.onChoose);
    drawAxis(layers.axis, scene);
  }
}
