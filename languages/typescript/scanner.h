// The published scanner of TypeScript and TSX, with a different rule for automatic semicolons.
#pragma once

#include <tree-sitter-typescript/common/scanner.h>

#include <string.h>

/// Skips the word at the lookahead and returns whether it is `in` or `instanceof`.
static bool skip_relational_keyword(TSLexer* lexer) {
    char word[sizeof "instanceof" + 1] = {0};
    for (size_t length = 0; length + 1 < sizeof word; ++length) {
        const int32_t character = lexer->lookahead;
        if (!iswalnum(character) && character != '_' && character != '$')
            break;
        word[length] = (char)character;
        skip(lexer);
    }
    return strcmp(word, "in") == 0 || strcmp(word, "instanceof") == 0;
}

/// Whether the token at the lookahead, which is the first of its line, starts a new statement or member.
static bool starts_statement(TSLexer* lexer, const bool* valid_symbols) {
    // `||` is valid only after an expression. No operator continues a type or a signature.
    const bool follows_expression = valid_symbols[LOGICAL_OR];
    const int32_t character = lexer->lookahead;
    switch (character) {
    case '{':
        return !valid_symbols[FUNCTION_SIGNATURE_AUTOMATIC_SEMICOLON];
    case '(':
    case '[':
    case '<':
    case '*':
    case '`':
        return !follows_expression;
    case '+':
    case '-':
        skip(lexer);
        return lexer->lookahead == character || !follows_expression;
    case '!':
        skip(lexer);
        return lexer->lookahead != '=';
    case 'i':
        return !follows_expression || !skip_relational_keyword(lexer);
    default:
        return character == 0 || character > 127 || strchr(",.;%>=?^|&/:", character) == NULL;
    }
}

static bool scan_semicolon(TSLexer* lexer, const bool* valid_symbols, bool* scanned_comment) {
    lexer->result_symbol = AUTOMATIC_SEMICOLON;
    lexer->mark_end(lexer);
    while (lexer->lookahead != '\n' && iswspace(lexer->lookahead))
        skip(lexer);
    if (lexer->lookahead == '\n')
        return scan_whitespace_and_comments(lexer, scanned_comment) && starts_statement(lexer, valid_symbols);
    if (lexer->lookahead != '}')
        return lexer->eof(lexer);
    do
        skip(lexer);
    while (iswspace(lexer->lookahead));
    // `{ name }: Type` is a parameter, unless it is in a conditional expression.
    return lexer->lookahead != ':' || valid_symbols[LOGICAL_OR];
}

static bool scan_token(void* payload, TSLexer* lexer, const bool* valid_symbols) {
    const bool is_semicolon_valid =
        valid_symbols[AUTOMATIC_SEMICOLON] || valid_symbols[FUNCTION_SIGNATURE_AUTOMATIC_SEMICOLON];
    if (!is_semicolon_valid || valid_symbols[TEMPLATE_CHARS])
        return external_scanner_scan(payload, lexer, valid_symbols);
    bool scanned_comment = false;
    if (scan_semicolon(lexer, valid_symbols, &scanned_comment))
        return true;
    return !scanned_comment && valid_symbols[TERNARY_QMARK] && lexer->lookahead == '?' && scan_ternary_qmark(lexer);
}

// Defines the entry points that tree-sitter expects for the grammar `name`. The scanner has no state.
#define DEFINE_SCANNER(name)                                                                                           \
    void* tree_sitter_##name##_external_scanner_create(void) {                                                         \
        return NULL;                                                                                                   \
    }                                                                                                                  \
    void tree_sitter_##name##_external_scanner_destroy(void*) {}                                                       \
    unsigned tree_sitter_##name##_external_scanner_serialize(void*, char*) {                                           \
        return 0;                                                                                                      \
    }                                                                                                                  \
    void tree_sitter_##name##_external_scanner_deserialize(void*, const char*, unsigned) {}                            \
    bool tree_sitter_##name##_external_scanner_scan(void* payload, TSLexer* lexer, const bool* valid_symbols) {        \
        return scan_token(payload, lexer, valid_symbols);                                                              \
    }
