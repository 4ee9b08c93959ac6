import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerFromText, answerProblem } from './answers.ts';

const line = fc.stringMatching(/^[a-zé0-9][a-zé0-9 ,"]{0,12}[a-z]$/);

test('typed lines answer the questions in turn, however the lines end', async () => {
  const lineEnd = fc.constantFrom('\n', '\r\n', '\n\n');
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), lineEnd, (lines, end) => {
      const questions = lines.map((_, index) => ({ question: `Question ${index}?` }));
      const request: any = { kind: 'question', input: { questions } };
      const answer: any = answerFromText(request, lines.join(end));
      expect(Object.values(answer.values)).toEqual(lines);
      expect(answerProblem(request, answer)).toBeUndefined();
    }),
  );
});

test('a form takes typed values, and names the field that is wrong', () => {
  const properties = { name: { type: 'string' }, metres: { type: 'integer' } };
  const requestedSchema = { properties, required: ['metres'] };
  const request: any = { kind: 'elicitation', input: { requestedSchema } };
  const problemWith = (text) => answerProblem(request, answerFromText(request, text));
  expect(answerFromText(request, '12\n5')).toEqual({
    type: 'answer',
    values: { name: '12', metres: 5 },
  });
  expect(problemWith('{"metres": 5}')).toBeUndefined();
  expect(problemWith('hemp')).toContain('needs a value for "metres"');
  expect(problemWith('hemp\nlong')).toContain('"metres" must be of type integer');
  expect(problemWith('{"metres": 5, "colour": "red"}')).toContain('no field "colour"');
});
