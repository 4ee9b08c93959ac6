import type { ThemeRegistration } from 'shiki/core';

/** A role stands in for a colour: markdown.css gives each one its light and its dark shade. */
const SCOPES = {
  comment: ['comment', 'punctuation.definition.comment', 'meta.diff.header'],
  keyword: [
    'keyword',
    'storage',
    'variable.language',
    'keyword.operator.new',
    'keyword.operator.expression',
    'keyword.operator.logical.python',
    'markup.heading',
  ],
  string: ['string', 'markup.inline.raw'],
  constant: [
    'constant',
    'support.constant',
    'keyword.other.unit',
    'entity.other.attribute-name',
    'meta.diff.range',
  ],
  name: [
    'entity.name.function',
    'entity.name.command',
    'entity.name.tag',
    'support.function',
    'support.type.property-name',
  ],
  type: ['entity.name.type', 'entity.other.inherited-class', 'support.type', 'support.class'],
  added: ['markup.inserted'],
  removed: ['markup.deleted'],
  plain: ['keyword.operator', 'meta.template.expression', 'string.unquoted.argument'],
};

export const THEME: ThemeRegistration = {
  name: 'roles',
  fg: '#000000',
  bg: '#ffffff',
  colorReplacements: { '#000000': 'plain' },
  settings: Object.entries(SCOPES).map(([role, scope]) => ({
    scope,
    settings: { foreground: role },
  })),
};
