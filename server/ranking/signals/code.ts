import type { Location } from '../../coverage/types';
import { valuesOf, type Signal } from './signal';
import { onlyChecks } from './verifier';

export const isHeader = ({ path }: Location) => path.endsWith('.h');

// Headers hold mostly accessors.
const headerShare = 0.7;

export const layer: Signal = (observations) => {
  const { layers, locations } = observations;
  const isCheck = onlyChecks(observations);
  return {
    values: valuesOf(layers.length, (block) =>
      isCheck(block) ? 0 : layers[block]! * (isHeader(locations[block]!) ? headerShare : 1),
    ),
  };
};

/** More lines have more room for a fault. */
export const blockSize: Signal = ({ locations }) => ({
  values: valuesOf(locations.length, (block) => Math.log(locations[block]!.endLine - locations[block]!.line + 1)),
});
