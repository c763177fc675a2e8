import javascript from "@eslint/js";
import globals from "globals";

// The functions that tree-sitter's generator defines for grammar files.
const grammarGlobals = Object.fromEntries(
  "alias blank choice field grammar optional prec repeat repeat1 reserved seq token"
    .split(" ")
    .map((name) => [name, "readonly"]),
);

export default [
  javascript.configs.recommended,
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
  { files: ["languages/**"], languageOptions: { globals: grammarGlobals } },
];
