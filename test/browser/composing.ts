// What the tests of the composer and the request forms share.
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

export const boxOf = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });

export const shown = (page: Page, text: string | RegExp) =>
  page.getByRole('log').getByText(text).first().waitFor();

export const expectText = (box: Locator, text: string) =>
  expect.poll(() => box.inputValue()).toBe(text);
