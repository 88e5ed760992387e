// A game of ES modules, which also runs the script that its argument names.
import { judge } from "./early.mjs";
import { serve } from "../compatcheck.cjs";
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

const filename = process.argv[2];
const script = filename && readFileSync(filename, "utf8");

serve({ resave: ({ text }) => (script ? runInNewContext(script, { text }, { filename }) : judge(text)) });
