import * as z from 'zod/mini';
import type { Json, JsonObject } from '../json.js';

export const anyJson = z.custom<Json>((value) => value !== undefined);
const object = z.custom<JsonObject>((value) => value?.constructor !== Array && Object(value) === value);
const text = z.optional(z.string());
const names = z.optional(z.array(z.string()));

/** A step as the model writes it, for reading stored plans. `read-plan.ts` reads a model's. */
const stepFields = {
  id: z.string(),
  title: text,
  tool: text,
  args: z.optional(object),
  instruction: text,
  expectedOutput: text,
  output: z.optional(object),
  tools: names,
  forEach: z.optional(z.union([z.string(), z.array(anyJson)])),
  after: names,
  optional: z.optional(z.boolean()),
};

export type StepSpec = z.infer<z.ZodMiniObject<typeof stepFields>>;

/** How a call or a step takes its turn among its siblings. */
export const orderFields = {
  /** It may change something, so anything but success before it blocks it. */
  writes: z.boolean(),
  /** It waits for all before it, and all after it wait for it. */
  exclusive: z.boolean(),
};

/** A step that passed the checks, with all that scheduling needs: later tool changes cannot reorder it. */
export const checkedStepSchema = z.object({
  ...stepFields,
  ...orderFields,
  title: z.string(),
  /** The steps that it names, in `after` or in references. */
  needs: z.array(z.string()),
  /** The messages of its warnings. */
  cautions: z.optional(z.array(z.string())),
});

export type CheckedStep = z.infer<typeof checkedStepSchema>;
