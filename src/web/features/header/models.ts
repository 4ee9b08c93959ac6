import { EFFORTS, type Effort } from '../../../contract/choices.ts';
import type { Catalog } from '../../../contract/sessions.ts';

type Model = Catalog['models'][number];

const FAMILY_AND_VERSION =
  /^(?:claude-)?([a-z]+)(?:-(\d{1,2})(?:-(\d{1,2}))?)?(?:-\d{8})?(\[1m])?$/;

/** "claude-opus-4-5-20251101" reads "Opus 4.5". A name of any other form stays as it is. */
export function modelName(model: string): string {
  const [, family, major, minor, long] = FAMILY_AND_VERSION.exec(model) ?? [];
  if (!family || (major && !model.startsWith('claude-'))) return model;
  const version = minor ? `${major}.${minor}` : major;
  const name = family.charAt(0).toUpperCase() + family.slice(1);
  return [name, version, long && '1M'].filter(Boolean).join(' ');
}

/** The catalog's models, then those of `inUse` that it lacks. */
export function listModels(
  catalog: Catalog | undefined,
  inUse: { chosen: string | undefined; actual: string | null | undefined },
): Pick<Model, 'value' | 'label' | 'description'>[] {
  const offered = catalog?.models ?? [];
  const { chosen, actual } = inUse;
  const extra = new Set<string>();
  if (chosen && !offered.some(({ value }) => value === chosen)) extra.add(chosen);
  if (actual && !offered.some(({ value, resolved }) => [value, resolved].includes(actual))) {
    extra.add(actual);
  }
  const added = [...extra].map((value) => {
    const label = modelName(value);
    return { value, label, description: label === value ? '' : value };
  });
  return [...offered, ...added];
}

/** The efforts that `model`, an alias or a full name, takes. All of them if the catalog lacks it. */
export function listEfforts(
  catalog: Catalog | undefined,
  model = catalog?.defaults.model,
): readonly Effort[] {
  const models = catalog?.models ?? [];
  const entry =
    models.find(({ value }) => value === model) ??
    models.find(({ resolved }) => resolved === model);
  return entry?.efforts ?? EFFORTS;
}
