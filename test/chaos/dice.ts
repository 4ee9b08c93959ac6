import { createHash } from 'node:crypto';

export type Dice = ReturnType<typeof createDice>;

/** The same seed gives the same throws. */
export function createDice(seed: string) {
  let throws = 0;
  const dice = {
    below: (limit: number) =>
      createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() % limit,
    oneIn: (count: number) => dice.below(count) === 0,
    pick: <Value>(values: Value[]) => values[dice.below(values.length)],
    /** Each name once, and from then on at random, by its weight. `only` narrows the choice. */
    deck<Name extends string>(cards: Record<Name, { weight: number }>, only?: Name[]) {
      const unseen = [...(only ?? (Object.keys(cards) as Name[]))];
      const weighted = unseen.flatMap((name) => Array<Name>(cards[name].weight).fill(name));
      return () =>
        unseen[0] ? unseen.splice(dice.below(unseen.length), 1)[0] : dice.pick(weighted);
    },
  };
  return dice;
}
