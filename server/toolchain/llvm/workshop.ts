import { join } from 'node:path';
import { Digests } from '../build/digests';
import { ObjectStore } from '../build/object-store';
import type { BuildContext } from '../builder';
import type { Recipe } from './recipe';

/** What all steps of one build share. */
export interface Workshop extends BuildContext {
  recipe: Recipe;
  digests: Digests;
  store: ObjectStore;
}

export function openWorkshop(recipe: Recipe, context: BuildContext): Workshop {
  const digests = new Digests(join(context.directory, 'digests.json'));
  const store = new ObjectStore(join(context.directory, 'objects'), digests, recipe.cwd);
  return { ...context, recipe, digests, store };
}
