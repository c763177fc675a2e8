// The tokens of Kotlin that depend on newlines, on nesting or on what follows them.
#include "lookahead.h"

#include <stdlib.h>

/// In the order of `externals` in grammar.js.
enum Token {
    SEMICOLON,
    MEMBER_SEMICOLON, ///< Ends a member of a class or a file.
    BLOCK_COMMENT,
    NOT_IS,
    IN,
    SAFE_CALL,
    MULTILINE_STRING_CONTENT,
    CONTEXT_KEYWORD,
    PREFIXED_STRING_START,
    PREFIXED_STRING_CONTENT,
    PREFIXED_STRING_END,
    INTERPOLATION_PREFIX,
    ACCESSOR_SEPARATOR, ///< The newline or semicolon before a getter or setter.
    IDENTIFIER,
    // The scanner only tests whether the following are valid.
    DOLLAR,
    CONSTRUCTOR_MARKER,
    ERROR_MARKER,
};

enum { max_string_depth = 32 };

/// A string with an interpolation prefix, such as `$$"text"`.
typedef struct {
    uint8_t dollar_count;
    uint8_t quote_count;
} Delimiter;

typedef struct {
    unsigned depth;
    Delimiter delimiters[max_string_depth];
} Scanner;

static bool emit_token(TSLexer* lexer, enum Token token) {
    lexer->mark_end(lexer);
    lexer->result_symbol = token;
    return true;
}

static unsigned read_run(TSLexer* lexer, int32_t character) {
    unsigned count = 0;
    while (accept_character(lexer, character))
        ++count;
    return count;
}

/// Scans the text of a string up to an interpolation or the closing quotes. If there is no text before either, it
/// returns false and sets `*boundary` to INTERPOLATION_PREFIX or PREFIXED_STRING_END, after reading that token.
static bool scan_string_content(TSLexer* lexer, Delimiter delimiter, enum Token* boundary) {
    for (bool has_content = false; !lexer->eof(lexer); has_content = true) {
        const int32_t character = lexer->lookahead;
        if (character == '$' || character == '"')
            lexer->mark_end(lexer);
        if (character == '$') {
            const bool is_prefix = read_run(lexer, '$') >= delimiter.dollar_count;
            if (is_prefix && (lexer->lookahead == '{' || is_word_start(lexer->lookahead))) {
                *boundary = INTERPOLATION_PREFIX;
                return has_content;
            }
        } else if (character == '"') {
            if (delimiter.quote_count == 1 ? accept_character(lexer, '"') : read_run(lexer, '"') >= 3) {
                *boundary = PREFIXED_STRING_END;
                return has_content;
            }
        } else if (delimiter.quote_count == 1 && character == '\n') {
            return false;
        } else {
            advance(lexer);
            if (delimiter.quote_count == 1 && character == '\\')
                advance(lexer);
        }
    }
    return false;
}

static bool scan_multiline_string_content(TSLexer* lexer) {
    lexer->result_symbol = MULTILINE_STRING_CONTENT;
    for (bool has_content = false; !lexer->eof(lexer); has_content = true) {
        const int32_t character = lexer->lookahead;
        if (character == '$' || character == '"')
            lexer->mark_end(lexer);
        advance(lexer);
        if (character == '$' &&
            (lexer->lookahead == '{' || (lexer->lookahead < 128 && is_word_start(lexer->lookahead))))
            return has_content;
        if (character == '"' && read_run(lexer, '"') >= 2)
            return has_content;
    }
    return false;
}

static bool scan_prefixed_string_start(Scanner* scanner, TSLexer* lexer) {
    const unsigned dollar_count = read_run(lexer, '$');
    if (!accept_character(lexer, '"') || dollar_count > UINT8_MAX || scanner->depth == max_string_depth)
        return false;
    emit_token(lexer, PREFIXED_STRING_START);
    const bool is_multiline = accept_character(lexer, '"') && accept_character(lexer, '"');
    if (is_multiline)
        lexer->mark_end(lexer);
    scanner->delimiters[scanner->depth++] = (Delimiter){(uint8_t)dollar_count, is_multiline ? 3 : 1};
    return true;
}

static bool scan_prefixed_string_part(Scanner* scanner, TSLexer* lexer) {
    enum Token boundary = ERROR_MARKER;
    lexer->result_symbol = PREFIXED_STRING_CONTENT;
    if (scan_string_content(lexer, scanner->delimiters[scanner->depth - 1], &boundary))
        return true;
    scanner->depth -= boundary == PREFIXED_STRING_END;
    return boundary != ERROR_MARKER && emit_token(lexer, boundary);
}

/// Whether the line that starts with `word` (empty for an annotation) continues the declaration before it.
/// An accessor does not, but it changes the result symbol to ACCESSOR_SEPARATOR.
static bool continues_declaration(TSLexer* lexer, const bool* valid_symbols, Word word) {
    const bool is_member = valid_symbols[MEMBER_SEMICOLON];
    if (is_member && valid_symbols[ACCESSOR_SEPARATOR] && is_listed(word, " field "))
        return true;
    if (!is_member && !valid_symbols[CONSTRUCTOR_MARKER])
        return false;
    word = read_modifiers(lexer, word);
    // No other member starts with `get` or `set`.
    if (is_member && valid_symbols[ACCESSOR_SEPARATOR] && is_listed(word, " get set ")) {
        lexer->result_symbol = ACCESSOR_SEPARATOR;
        return false;
    }
    return valid_symbols[CONSTRUCTOR_MARKER] && is_listed(word, " constructor ");
}

/// Whether `word`, after a newline or a semicolon, is the `else` of an `if` rather than of a `when`.
static bool continues_if(TSLexer* lexer, Word word) {
    if (!is_listed(word, " else "))
        return false;
    read_trivia(lexer);
    return !(accept_character(lexer, '-') && lexer->lookahead == '>');
}

/// Whether the keyword `word` starts a clause, rather than being the name of a function or variable.
static bool starts_clause(TSLexer* lexer, const bool* valid_symbols, Word word) {
    read_trivia(lexer);
    if (is_listed(word, " as ") || valid_symbols[MEMBER_SEMICOLON])
        return true;
    if (is_listed(word, " finally "))
        return lexer->lookahead == '{';
    if (!is_listed(word, " catch "))
        return is_word_start(lexer->lookahead);
    if (!accept_character(lexer, '('))
        return false;
    read_trivia(lexer);
    if (lexer->lookahead == '@')
        return true;
    read_word(lexer);
    read_trivia(lexer);
    return lexer->lookahead == ':';
}

/// Whether the token at the lookahead, which is the first of its line, starts a new statement or member.
static bool starts_statement(TSLexer* lexer, const bool* valid_symbols) {
    if (accept_character(lexer, '-'))
        return lexer->lookahead != '>';
    if (accept_character(lexer, '!'))
        return lexer->lookahead != '=';
    if (accept_character(lexer, ':'))
        return lexer->lookahead == ':';
    if (lexer->lookahead == '(')
        return !valid_symbols[CONSTRUCTOR_MARKER];
    if (is_one_of(lexer->lookahead, ",.*%<>={|&?"))
        return false;
    const Word word = read_word(lexer);
    if (is_listed(word, " as by catch finally where "))
        return !starts_clause(lexer, valid_symbols, word);
    return !continues_if(lexer, word) && !continues_declaration(lexer, valid_symbols, word);
}

/// Scans `;` and any more of them, unless `else` follows.
static bool scan_explicit_semicolon(TSLexer* lexer, const bool* valid_symbols) {
    while (accept_character(lexer, ';')) {
        lexer->mark_end(lexer);
        while (is_whitespace(lexer->lookahead))
            advance(lexer);
    }
    read_trivia(lexer);
    const Word word = read_word(lexer);
    if (continues_if(lexer, word))
        return false;
    continues_declaration(lexer, valid_symbols, word);
    return true;
}

/// Scans `context` if its parentheses hold context parameters, which a declaration or a function type follows.
static bool scan_context_keyword(TSLexer* lexer) {
    emit_token(lexer, CONTEXT_KEYWORD);
    while (lexer->lookahead == ' ')
        advance(lexer);
    if (lexer->lookahead != '(')
        return false;
    read_brackets(lexer);
    if (!read_trivia(lexer))
        return is_word_start(lexer->lookahead) || is_one_of(lexer->lookahead, "@(");
    return is_listed(read_modifiers(lexer, read_word(lexer)), " class fun interface val var ");
}

/// Scans a word that the generated lexer would misread. A modifier is an identifier unless a word follows it.
static bool scan_word(TSLexer* lexer, const bool* valid_symbols) {
    const Word word = read_word(lexer);
    if (valid_symbols[IN] && !valid_symbols[SEMICOLON] && is_listed(word, " in "))
        return emit_token(lexer, IN);
    if (valid_symbols[CONTEXT_KEYWORD] && is_listed(word, " context "))
        return scan_context_keyword(lexer);
    if (!valid_symbols[IDENTIFIER])
        return false;
    const bool is_expression_valid = valid_symbols[PREFIXED_STRING_START];
    if (is_expression_valid && is_listed(word, " dynamic "))
        return emit_token(lexer, IDENTIFIER);
    if (!is_modifier(word) && !is_listed(word, " import out "))
        return false;
    emit_token(lexer, IDENTIFIER);
    read_trivia(lexer);
    if (lexer->lookahead == '(' && is_listed(word, " out suspend ")) {
        read_brackets(lexer);
        read_trivia(lexer);
        return is_expression_valid && !is_one_of(lexer->lookahead, "-.?>,"); // Otherwise a type follows the modifier.
    }
    if (is_word_start(lexer->lookahead))
        return is_listed(read_word(lexer), " as else is to ");
    return !is_one_of(lexer->lookahead, "@`");
}

static bool scan_operator(TSLexer* lexer, const bool* valid_symbols) {
    if (valid_symbols[NOT_IS] && accept_character(lexer, '!'))
        return is_listed(read_word(lexer), " is ") && emit_token(lexer, NOT_IS);
    if (!valid_symbols[SAFE_CALL] || !accept_character(lexer, '?'))
        return false;
    while (is_whitespace(lexer->lookahead))
        advance(lexer);
    return accept_character(lexer, '.') && emit_token(lexer, SAFE_CALL);
}

/// Scans a block comment. If the first token of a statement follows it on its line, it is part of the semicolon.
static bool scan_block_comment(TSLexer* lexer, const bool* valid_symbols, bool has_newline) {
    advance(lexer);
    if (!accept_character(lexer, '*') || !read_block_comment(lexer, &has_newline))
        return false;
    lexer->mark_end(lexer);
    const bool precedes_statement = has_newline && valid_symbols[lexer->result_symbol] &&
                                    !valid_symbols[ERROR_MARKER] && !read_trivia(lexer) &&
                                    starts_statement(lexer, valid_symbols);
    if (!precedes_statement)
        lexer->result_symbol = BLOCK_COMMENT;
    return true;
}

bool tree_sitter_kotlin_external_scanner_scan(void* payload, TSLexer* lexer, const bool* valid_symbols) {
    Scanner* scanner = payload;
    const bool is_recovering = valid_symbols[ERROR_MARKER];
    if (!is_recovering) {
        if (valid_symbols[MULTILINE_STRING_CONTENT])
            return scan_multiline_string_content(lexer);
        if (valid_symbols[PREFIXED_STRING_CONTENT] && scanner->depth > 0)
            return scan_prefixed_string_part(scanner, lexer);
        if (valid_symbols[DOLLAR]) // Within a single-line string.
            return false;
    }

    // An implicit semicolon is empty, and is at the end of the previous token.
    lexer->mark_end(lexer);
    lexer->result_symbol = valid_symbols[SEMICOLON] ? SEMICOLON : MEMBER_SEMICOLON;
    bool has_newline = false;
    for (; is_whitespace(lexer->lookahead); lexer->advance(lexer, true))
        has_newline |= lexer->lookahead == '\n' || lexer->lookahead == '\r';

    if (lexer->lookahead == '/')
        return scan_block_comment(lexer, valid_symbols, has_newline);
    if (lexer->lookahead == '?' || (lexer->lookahead == '!' && !has_newline))
        return scan_operator(lexer, valid_symbols);
    if (valid_symbols[lexer->result_symbol]) {
        if (lexer->lookahead == ';')
            return scan_explicit_semicolon(lexer, valid_symbols);
        if (lexer->eof(lexer))
            return true;
        if (has_newline)
            return starts_statement(lexer, valid_symbols);
        // Members need no separator. An identifier is valid after an expression, where a modifier may be a name.
        if (lexer->result_symbol == MEMBER_SEMICOLON && lexer->lookahead == '}')
            return true;
        if (lexer->result_symbol == MEMBER_SEMICOLON && !valid_symbols[IDENTIFIER])
            return is_listed(read_modifiers(lexer, read_word(lexer)), " class fun interface object val var ");
    }
    if (is_recovering)
        return false;
    if (lexer->lookahead == '$')
        return valid_symbols[PREFIXED_STRING_START] && scan_prefixed_string_start(scanner, lexer);
    return is_word_start(lexer->lookahead) ? scan_word(lexer, valid_symbols) : scan_operator(lexer, valid_symbols);
}

void* tree_sitter_kotlin_external_scanner_create(void) {
    return calloc(1, sizeof(Scanner));
}

void tree_sitter_kotlin_external_scanner_destroy(void* payload) {
    free(payload);
}

unsigned tree_sitter_kotlin_external_scanner_serialize(void* payload, char* buffer) {
    const Scanner* scanner = payload;
    memcpy(buffer, scanner->delimiters, scanner->depth * sizeof(Delimiter));
    return scanner->depth * sizeof(Delimiter);
}

void tree_sitter_kotlin_external_scanner_deserialize(void* payload, const char* buffer, unsigned length) {
    Scanner* scanner = payload;
    scanner->depth = length / sizeof(Delimiter);
    if (length > 0)
        memcpy(scanner->delimiters, buffer, length);
}
