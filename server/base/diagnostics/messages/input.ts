// Messages about reading reproducers, issues and reports.
import type { Messages } from '../voice';

export const input = {} satisfies Messages;
