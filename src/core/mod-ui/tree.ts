import { LIMITS } from '../../contract/limits.ts';
import { oneLine } from '../format.ts';
import { asList, asRecord } from '../json.ts';
import { type Checks, ELEMENTS, HOVER } from './props.ts';
import { rasterIn } from './raster.ts';

export type Props = Record<string, string | number | boolean | undefined>;

export interface ModElement {
  type: keyof typeof ELEMENTS;
  props: Props;
  hover?: Props;
  children: ModNode[];
  /** Whose it is, where that is known. */
  mod?: string;
  /** Names what a gesture on it runs. */
  handle?: number;
  /** Of a Select, or the links of a Markdown that its mod answers. */
  options?: { value: string; label: string }[];
}
export type ModNode = ModElement | string;

export const ORDINARY: ModElement = { type: 'engine', props: { isOriginal: true }, children: [] };

const ALIASES = new Map([
  ['div', 'Box'],
  ['span', 'Text'],
  ['b', 'Text'],
]);
/** Or each copy would be a whole message's worth of work. */
const MOST_ORDINARY = 4;

export const stringOf = (value: unknown) => (typeof value === 'string' ? value : '');

const missing = (reason: string): ModElement => ({
  type: 'Missing',
  props: { reason },
  children: [],
});

class TooLarge extends Error {}

function unwrapRaster(node: Record<string, unknown>): Record<string, unknown> {
  const props = node.type === 'Svg' && rasterIn(stringOf(asRecord(node.props).source));
  return props ? { type: 'Raster', props } : node;
}

/** Claude Code nests some props; here they are flat. */
function flatProps({ type, props, ref }: Record<string, unknown>): Record<string, unknown> {
  const given = asRecord(props);
  if (type === 'Image') return { ...given, ...asRecord(given.source) };
  if (type === 'Client') return { json: JSON.stringify(given.props), ...given };
  if (type === 'engine') return { isOriginal: ref === 0, ...given };
  return type === 'b' ? { bold: true } : given;
}

/**
 * Makes anything into a tree that is safe to draw: known elements with known props, within the
 * limits. It never throws, and leaves a tree that has been through it as it is.
 */
export function vetTree(tree: unknown): ModNode {
  const used = { nodes: 0, characters: 0, ordinary: 0 };

  function spend<Value>(value: Value, nodes = 0): Value {
    used.nodes += nodes;
    if (typeof value === 'string') used.characters += value.length;
    if (used.nodes > LIMITS.modNodes || used.characters > LIMITS.modCharacters)
      throw new TooLarge();
    return value;
  }

  function vetProps(given: Record<string, unknown>, checks: Checks): Props {
    const kept = Object.keys(given).filter(
      (name) => Object.hasOwn(checks, name) && checks[name]?.(given[name]),
    );
    return Object.fromEntries(kept.map((name) => [name, spend(given[name])])) as Props;
  }

  function vetOption(option: unknown) {
    const { value = option, label = value } = asRecord(option);
    return { value: spend(stringOf(value), 1), label: spend(stringOf(label)) };
  }

  function vet(raw: unknown, depth: number): ModNode {
    if (typeof spend(raw, 1) === 'string') return raw as string;
    if (depth > LIMITS.modDepth) return missing('This is nested too deeply to be drawn');
    const node = unwrapRaster(asRecord(raw));
    const name = ALIASES.get(stringOf(node.type)) ?? stringOf(node.type);
    if (!Object.hasOwn(ELEMENTS, name)) {
      return missing(`${oneLine(name, 40) || 'This element'} cannot be drawn here`);
    }
    if (name === 'engine' && ++used.ordinary > MOST_ORDINARY) {
      return missing('The ordinary drawing is repeated too often');
    }
    const type = name as ModElement['type'];
    const given = flatProps(node);
    const stamp = asRecord(node.press ?? node.client ?? node.part);
    const mod = oneLine(stringOf(stamp.plugin ?? node.mod), 256);
    const handle = stamp.handle ?? node.handle ?? node.held;
    const options = given.options ?? given.pressableLinks ?? node.options;
    return {
      type,
      props: vetProps(given, ELEMENTS[type]),
      children: asList(node.children).map((child) => vet(child, depth + 1)),
      ...(node.hover !== undefined && { hover: vetProps(asRecord(node.hover), HOVER) }),
      ...(mod && { mod }),
      ...(Number.isSafeInteger(handle) && { handle: handle as number }),
      ...(options !== undefined && { options: asList(options).map(vetOption) }),
    };
  }

  try {
    return vet(tree, 0);
  } catch {
    return missing('This is too large to be drawn');
  }
}

/** Parents come before their children. */
export function elementsIn(node: ModNode): ModElement[] {
  return typeof node === 'string' ? [] : [node, ...node.children.flatMap(elementsIn)];
}
