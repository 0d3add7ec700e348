// Messages about finding, choosing and updating toolchains.
import type { Messages } from '../voice';

export const toolchains = {} satisfies Messages;
