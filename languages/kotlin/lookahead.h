// Functions that move the lexer over Kotlin source without producing a token.
#pragma once

#include "tree_sitter/parser.h"

#include <string.h>

enum { max_word_length = 15 };

/// The start of an identifier or keyword. A longer word is truncated, and so equals no keyword.
typedef struct {
    char text[max_word_length + 1];
} Word;

static void advance(TSLexer* lexer) {
    lexer->advance(lexer, false);
}

static bool accept_character(TSLexer* lexer, int32_t character) {
    if (lexer->lookahead != character)
        return false;
    advance(lexer);
    return true;
}

static bool is_one_of(int32_t character, const char* characters) {
    return character > 0 && character < 128 && strchr(characters, character) != NULL;
}

static bool is_whitespace(int32_t character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static bool is_word_start(int32_t character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_' || character > 127;
}

static bool is_word_part(int32_t character) {
    return is_word_start(character) || (character >= '0' && character <= '9');
}

static Word read_word(TSLexer* lexer) {
    Word word = {};
    for (size_t length = 0; is_word_part(lexer->lookahead); advance(lexer))
        if (length < max_word_length)
            word.text[length++] = lexer->lookahead > 127 ? '?' : (char)lexer->lookahead;
    return word;
}

/// `keywords` is a list with a space before and after each keyword.
static bool is_listed(Word word, const char* keywords) {
    const size_t length = strlen(word.text);
    for (const char* match = keywords; length > 0 && (match = strstr(match + 1, word.text)) != NULL;)
        if (match[-1] == ' ' && match[length] == ' ')
            return true;
    return false;
}

static bool is_modifier(Word word) {
    return is_listed(word, " abstract actual annotation const crossinline data enum expect external final infix inline"
                           " inner internal lateinit noinline open operator override private protected public reified"
                           " sealed suspend tailrec value vararg ");
}

/// Reads what follows `/*`, with nested comments. Sets `*has_newline` if the comment has one.
static bool read_block_comment(TSLexer* lexer, bool* has_newline) {
    for (unsigned depth = 1; depth > 0;) {
        if (lexer->eof(lexer))
            return false;
        const int32_t character = lexer->lookahead;
        advance(lexer);
        *has_newline |= character == '\n';
        if (character == '*' && accept_character(lexer, '/'))
            --depth;
        else if (character == '/' && accept_character(lexer, '*'))
            ++depth;
    }
    return true;
}

/// Reads whitespace and comments, and returns whether they hold a newline. It also reads the `/` of a division.
static bool read_trivia(TSLexer* lexer) {
    bool has_newline = false;
    while (true) {
        for (; is_whitespace(lexer->lookahead); advance(lexer))
            has_newline |= lexer->lookahead == '\n';
        if (!accept_character(lexer, '/'))
            return has_newline;
        if (accept_character(lexer, '*'))
            read_block_comment(lexer, &has_newline);
        else if (lexer->lookahead == '/')
            while (lexer->lookahead != '\n' && !lexer->eof(lexer))
                advance(lexer);
        else
            return has_newline;
    }
}

/// Reads the parentheses or square brackets at the lookahead, with their content.
static void read_brackets(TSLexer* lexer) {
    int depth = 0;
    do {
        const int32_t character = lexer->lookahead;
        advance(lexer);
        depth += is_one_of(character, "([") - is_one_of(character, ")]");
        if (is_one_of(character, "\"'`")) {
            while (!lexer->eof(lexer) && lexer->lookahead != '\n' && !accept_character(lexer, character)) {
                accept_character(lexer, '\\');
                advance(lexer);
            }
        }
        if (depth > 0)
            read_trivia(lexer);
    } while (depth > 0 && !lexer->eof(lexer));
}

/// Reads annotations and modifiers, of which `word` may be the first, and returns the word after them.
static Word read_modifiers(TSLexer* lexer, Word word) {
    while (is_modifier(word) || (word.text[0] == 0 && accept_character(lexer, '@'))) {
        if (word.text[0] == 0) {
            while (is_word_part(lexer->lookahead) || is_one_of(lexer->lookahead, ".:"))
                advance(lexer);
            if (is_one_of(lexer->lookahead, "(["))
                read_brackets(lexer);
        }
        read_trivia(lexer);
        word = read_word(lexer);
    }
    return word;
}
