import { create } from 'zustand';

// Tailwind's `md` breakpoint.
const narrow = matchMedia('(width < 48rem)');

/** Whether the window has room for one column only. */
export const usePhone = create<boolean>(() => narrow.matches);

narrow.addEventListener('change', () => usePhone.setState(narrow.matches));
