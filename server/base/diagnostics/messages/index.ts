// The table of all messages, by area.
import { analysis } from './analysis';
import { builds } from './builds';
import { components } from './components';
import { findings } from './findings';
import { fixes } from './fixes';
import { general } from './general';
import { input } from './input';
import { interfaces } from './interfaces';
import { programs } from './programs';
import { projects } from './projects';
import { sandbox } from './sandbox';
import { toolchains } from './toolchains';

export const messages = [
  general,
  input,
  builds,
  toolchains,
  analysis,
  programs,
  findings,
  components,
  fixes,
  projects,
  sandbox,
  interfaces,
] as const;

type ValuesOf<T> = T extends unknown ? T[keyof T] : never;
type KeysOf<T> = T extends unknown ? keyof T : never;
type Wordings = NonNullable<ValuesOf<(typeof messages)[number]>>;

export type Code = KeysOf<Wordings>;
type DataIn<W, C extends Code> =
  W extends Record<C, (data: infer Data, ...rest: never[]) => string> ? Data & object : never;
export type DataOf<C extends Code> = C extends unknown ? DataIn<Wordings, C> : never;
