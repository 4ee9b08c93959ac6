import { OpenAPIGenerator, type OpenAPIGeneratorOptions } from '@orpc/openapi';
import { toJSONSchema, ZodType } from 'zod';
import manifest from '../package.json' with { type: 'json' };
import { apiContract } from '../src/contract/index.ts';

type Converter = NonNullable<OpenAPIGeneratorOptions['converters']>[number];

/** Leaves response objects open, so that a new field does not break a generated client. */
const zodConverter: Converter = {
  condition: (schema) => schema instanceof ZodType,
  convert(standardSchema, io) {
    const schema = standardSchema as ZodType;
    const converted = toJSONSchema(schema, {
      io,
      override({ jsonSchema }) {
        if (io === 'output' && jsonSchema.additionalProperties === false) {
          delete jsonSchema.additionalProperties;
        }
      },
    });
    const isOptional = schema.safeParse(undefined).success;
    return [converted as ReturnType<Converter['convert']>[0], isOptional];
  },
};

/** Made at build time, so that the hub does not carry the generator. */
export function describeApi() {
  return new OpenAPIGenerator({ converters: [zodConverter] }).generate(apiContract, {
    version: '3.1.1',
    base: {
      info: { title: 'Ropewalk', version: manifest.version },
      servers: [{ url: '/api' }],
      security: [{ token: [] }],
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    },
  });
}
