#include "syntax/tree.h"

#include "syntax/line_breaks.h"
#include "syntax/parser_memory.h"
#include "syntax/query.h"
#include "syntax/trivia.h"
#include "util/regex.h"
#include "util/text.h"

#include <format>
#include <tree_sitter/api.h>

#include <memory>

namespace whichtests {
namespace {

/// Reads UTF-8, and takes any other byte for Latin-1, so that an old file's accents are letters and not errors.
std::uint32_t decode_character(const std::uint8_t* bytes, std::uint32_t size, std::int32_t* character) {
    const unsigned lead = bytes[0];
    *character = static_cast<std::int32_t>(lead == 0 ? 1 : lead); // The grammars take NUL for the end of the text.
    if (lead < 0xc2 || lead > 0xf4)
        return 1;
    const std::uint32_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned value = lead & (0x7fU >> length);
    for (std::uint32_t index = 1; index < length; ++index) {
        if (index >= size || (bytes[index] & 0xc0U) != 0x80)
            return 1;
        value = value << 6U | (bytes[index] & 0x3fU);
    }
    *character = static_cast<std::int32_t>(value);
    return length;
}

const char* read_text(void* payload, std::uint32_t offset, TSPoint /*position*/, std::uint32_t* size) {
    const std::string_view text = *static_cast<const std::string_view*>(payload);
    *size = offset < text.size() ? static_cast<std::uint32_t>(text.size()) - offset : 0;
    return offset < text.size() ? text.data() + offset : "";
}

/// Counts steps and bytes rather than time, so that every machine aborts on the same files.
struct ParserBudget {
    static constexpr std::size_t max_bytes = std::size_t{400} << 20U;

    static bool is_exhausted(TSParseState* state) {
        ParserBudget& budget = *static_cast<ParserBudget*>(state->payload);
        if (budget.remaining_checkpoints > 0)
            --budget.remaining_checkpoints;
        return budget.remaining_checkpoints == 0 || budget.memory.overflow() > max_bytes;
    }

    std::size_t remaining_checkpoints = 0;
    const ParserMemory& memory;
};

std::ptrdiff_t count_open_brackets(std::string_view text) {
    std::ptrdiff_t open = 0;
    for (const char byte : text)
        open += static_cast<int>(byte == '(' || byte == '[' || byte == '{') -
                static_cast<int>(byte == ')' || byte == ']' || byte == '}');
    return open;
}

/// At the end of a text that leaves very many brackets open, the parser tries each way to read them in a single step.
/// Tests of parsers hold such texts, so what is a string or a comment in most languages does not count.
bool has_too_many_open_brackets(std::string_view text) {
    std::ptrdiff_t surplus = count_open_brackets(text) - static_cast<std::ptrdiff_t>(max_nesting);
    if (surplus <= 0)
        return false;
    static const Regex literal_or_comment(R"re((?s:""".*?(?:"""|\z)|'{3}.*?(?:'{3}|\z)|/\*.*?(?:\*/|\z))|`[^`]*`?|)re"
                                          R"re("(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|(?://|# ).*)re");
    for (const std::string& part : literal_or_comment.find_all(text))
        surplus -= count_open_brackets(part);
    return surplus > 0;
}

SyntaxTree make_nesting_failure() {
    return {.limit = std::format("it nests more than {} levels deep", max_nesting)};
}

TSTree* run_parser(const LanguageTraits& language, std::string_view text, const ParserMemory& memory) {
    const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
    ts_parser_set_language(parser.get(), get_grammar(language));
    ParserBudget budget{1000 + text.size() / 25, memory};
    const TSInput input{&text, read_text, TSInputEncodingCustom, decode_character};
    return ts_parser_parse_with_options(parser.get(), nullptr, input, {&budget, ParserBudget::is_exhausted});
}

Node copy_node(const TSTreeCursor& cursor, bool has_errors) {
    const TSNode original = ts_tree_cursor_current_node(&cursor);
    Node node;
    node.kind = ts_node_symbol(original);
    node.field = ts_tree_cursor_current_field_id(&cursor);
    node.begin = ts_node_start_byte(original);
    node.end = ts_node_end_byte(original);
    node.named = ts_node_is_named(original);
    node.is_error = has_errors && (ts_node_is_error(original) || ts_node_has_error(original));
    if (node.is_error && ts_node_is_error(original))
        node.kind = 0;
    return node;
}

/// False if the tree is too deep.
bool copy_nodes(TSTreeCursor& cursor, SyntaxTree& tree) {
    std::vector<std::uint32_t> ancestors;
    while (true) {
        const auto index = static_cast<std::uint32_t>(tree.nodes.size());
        tree.nodes.push_back(copy_node(cursor, tree.has_errors));
        tree.nodes.back().parent_distance = ancestors.empty() ? 0 : index - ancestors.back();
        // A missing token can be hidden, so the innermost node that has an error stands for it.
        if (tree.nodes.back().is_error && !ancestors.empty() && tree.nodes[ancestors.back()].kind != 0)
            tree.nodes[ancestors.back()].is_error = false;
        if (ts_tree_cursor_goto_first_child(&cursor)) {
            ancestors.push_back(index);
            if (ancestors.size() > max_nesting)
                return false;
            continue;
        }
        while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
            if (!ts_tree_cursor_goto_parent(&cursor))
                return true;
            tree.nodes[ancestors.back()].size = static_cast<std::uint32_t>(tree.nodes.size()) - ancestors.back();
            ancestors.pop_back();
        }
    }
}

/// The lines between the fences of documentation comments are tests in Rust.
void mark_fenced_examples(std::vector<Node>& nodes, std::string_view text) {
    bool fenced = false;
    bool runs = false;
    std::uint32_t end_of_comment = 0;
    for (Node& node : nodes) {
        fenced &= node.has(Tag::comment) || node.begin < end_of_comment;
        end_of_comment = node.has(Tag::comment) ? node.end : end_of_comment;
        if (!node.has(Tag::documentation) || !node.has(Tag::comment))
            continue;
        const std::string_view comment = node.text(text);
        const std::size_t fence = comment.find("```");
        const bool is_block = comment.starts_with("/*");
        if (fence != std::string_view::npos && !fenced)
            runs = !contains(comment.substr(fence), "text") || is_block;
        if (runs && (fenced || fence != std::string_view::npos))
            node.tags.add(Tag::directive);
        fenced = fenced != (fence != std::string_view::npos && !is_block);
    }
}

/// A macro such as `TEST_CASE("name")` needs no semicolon, whatever the grammar thinks.
bool is_macro_without_semicolon(const Source& source, const Node& node) {
    return source.language.is_preprocessed && node.begin == node.end && node.begin > 0 &&
           source.text[node.begin - 1] == ')' && source.kinds[node.kind] == hash_bytes(";", 1);
}

SyntaxTree parse_verbatim(const LanguageTraits& language, std::string_view text) {
    if (has_too_many_open_brackets(text))
        return make_nesting_failure();
    const ParserMemory memory;
    const auto release = [&](TSTree* tree) {
        if (memory.has_overflowed())
            ts_tree_delete(tree);
    };
    const std::unique_ptr<TSTree, decltype(release)> parsed(run_parser(language, text, memory), release);
    if (!parsed)
        return {.limit = "parsing it exceeds the step or memory limit"};

    const TSNode root = ts_tree_root_node(parsed.get());
    SyntaxTree tree{.has_errors = ts_node_has_error(root)};
    tree.nodes.reserve(ts_node_descendant_count(root));
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    const bool complete = copy_nodes(cursor, tree);
    ts_tree_cursor_delete(&cursor);
    if (!complete)
        return make_nesting_failure();
    return tree;
}

SyntaxTree parse_repaired(const LanguageTraits& language, std::string_view text) {
    if (text.size() > max_source_bytes)
        return {.limit = std::format("it is larger than {} MiB", max_source_bytes >> 20U)};
    const std::string repaired = repair_text(language, text);
    if (!has_context_free_members(language))
        return parse_verbatim(language, repaired);
    const CompactText compact = strip_trivia(language, repaired);
    SyntaxTree tree = parse_verbatim(language, compact.text);
    for (Node& node : tree.nodes) {
        node.begin = compact.origins[node.begin];
        node.end = compact.origins[node.end];
    }
    return tree;
}

} // namespace

SyntaxTree parse_tree(const LanguageTraits& language, std::string_view text) {
    SyntaxTree tree = parse_repaired(language, text);
    const Query& query = Query::get(language);
    const Source source{language, text, query.kind_hashes()};
    query.apply_captures(tree.nodes, text);
    mark_fenced_examples(tree.nodes, text);
    if (language.has_significant_layout)
        check_line_breaks(source, tree.nodes);
    tree.has_errors = false;
    for (Node& node : tree.nodes) {
        node.is_error = node.is_error && !is_macro_without_semicolon(source, node);
        tree.has_errors |= node.is_error;
    }
    return tree;
}

} // namespace whichtests
