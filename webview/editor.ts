// The panel's connection to the editor: messages and saved view state.
import type { FromPanel } from '../server/base/protocol/panel';

/** What the user has done in the panel. The editor keeps it while the panel is hidden, and across a reload. */
export interface ViewState {
  reportId?: string;
  /** Absent until the user chooses, so that the selection can follow the search to the guilty step. */
  selected?: number;
  search: string;
  causalOnly: boolean;
  /** The part of the sequence in sight, as shares of its length. */
  window: [number, number];
  /** In pixels from the top of the page. */
  scroll: number;
}

interface EditorApi {
  postMessage(message: FromPanel): void;
  getState(): ViewState | undefined;
  setState(state: ViewState): void;
}
declare function acquireVsCodeApi(): EditorApi;

const api = acquireVsCodeApi();

export const freshState: ViewState = { selected: undefined, search: '', causalOnly: false, window: [0, 1], scroll: 0 };
export const state: ViewState = { ...freshState, ...api.getState() };

export function remember(change: Partial<ViewState>): void {
  api.setState(Object.assign(state, change));
}

export function send(message: FromPanel): void {
  api.postMessage(message);
}
