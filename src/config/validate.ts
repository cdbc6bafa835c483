import { closest } from "fastest-levenshtein";
import type { z } from "zod";
import { messageOf, UserError } from "../domain/errors.ts";
import { type Settings, settingsSchema } from "./schema.ts";

/** Where some settings came from: a file's text, or values from flags and inputs. */
export type SettingsLayer = { origin: string } & ({ text: string } | { values: object });

/** Later layers win. Each is checked alone, so that an error can name its origin. */
export function mergeLayers(layers: readonly SettingsLayer[]): Settings {
  const values = layers.map((layer) => {
    const given = "text" in layer ? parseJson(layer.origin, layer.text) : layer.values;
    const { error } = settingsSchema.safeParse(given);
    if (error) {
      throw new UserError(
        `Invalid setting in ${layer.origin}: ${error.issues.map(describe).join(" ")}`,
      );
    }
    return given;
  });
  return settingsSchema.parse(Object.assign({}, ...values));
}

function parseJson(origin: string, text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new UserError(
      `${origin} is not valid JSON: ${messageOf(error)}. Save it as UTF-8 JSON, with no comments or trailing commas.`,
    );
  }
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    const known = Object.keys(settingsSchema.shape);
    return issue.keys
      .map((key) => `"${key}" is unknown; did you mean "${closest(key, known)}"?`)
      .join(" ");
  }
  return issue.path.length > 0
    ? `"${issue.path.join(".")}": ${issue.message}.`
    : `${issue.message}.`;
}
