import type { Item } from '../../contract/items.ts';

/** Where a journal keeps an item that the transcript lacks, or tells differently. */
export interface JournalPlace {
  id: string;
  /** The item that it followed; null at the start of a transcript. */
  after: string | null;
  at: number;
}

export interface TranscriptWindow {
  items: Item[];
  /** When it begins and when the next one does; infinite at the transcript's ends. */
  from: number;
  until: number;
  /** Items of the transcript just before it. What follows one of them belongs there. */
  earlierIds?: string[];
}

/** The entries of the window's time that followed an item which a crash kept from being written. */
export function straysIn(window: TranscriptWindow, places: JournalPlace[]): JournalPlace[] {
  const { items, from, until, earlierIds = [] } = window;
  const inFile = new Set(items.map(({ id }) => id));
  const known = new Set([...inFile, ...earlierIds, ...places.map(({ id }) => id)]);
  return places
    .filter(({ id, after }) => after !== null && !known.has(after) && !inFile.has(id))
    .filter(({ at }) => at >= from && at <= until);
}

/**
 * A stretch of transcript with the journal's items put back where they were shown. An entry goes
 * after the item that it followed; failing that in the place of its twin, or by its time.
 */
export function mergeJournal(
  window: TranscriptWindow,
  places: JournalPlace[],
  read: (id: string) => Item,
): Item[] {
  const { items, from } = window;
  if (places.length === 0) return items;
  const placeOf = new Map(places.map((place) => [place.id, place]));
  const followers = Map.groupBy(places, ({ after }) => after);
  const followersOf = (id: string | null) => followers.get(id)?.map((each) => read(each.id)) ?? [];

  const merged: Item[] = [];
  const shown = new Set<string>();
  function show(first: Item[]): void {
    const stack = first.toReversed();
    for (let item = stack.pop(); item; item = stack.pop()) {
      if (shown.has(item.id)) continue;
      shown.add(item.id);
      merged.push(item);
      for (const follower of followersOf(item.id).reverse()) stack.push(follower);
    }
  }

  const strays = straysIn(window, places);
  function showStraysBefore(at: number): void {
    while (strays[0] && strays[0].at < at) show(strays.splice(0, 1).map(({ id }) => read(id)));
  }

  if (from === -Infinity) show(followersOf(null));
  for (const item of items) {
    showStraysBefore(item.at);
    show([placeOf.has(item.id) ? read(item.id) : item]);
  }
  showStraysBefore(Infinity);
  return merged;
}
