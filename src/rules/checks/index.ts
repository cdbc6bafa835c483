import type { Rule } from "../rule.ts";
import { duplicate } from "./duplicate.ts";

export const RULES: readonly Rule[] = [duplicate];
