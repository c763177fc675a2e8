#pragma once

#include "model/unit.h"

#include <string>
#include <string_view>

namespace whichtests {

/// Takes a unit's tokens in order, and fills in its hashes, its sketch, its mentions and the words of its strings.
class TokenHasher {
public:
    enum class Part { header, body };

    explicit TokenHasher(Unit& unit) : m_unit(unit) {}

    void add_token(Hash value);
    /// A mark of the tree's structure, which no text stands for.
    void add_structure(Hash value);
    void add_mention(std::string_view name);
    /// A mention before a dot, or that dot. The shape leaves both out, since a move changes them.
    void add_qualifier(std::string_view name);
    void add_qualifier_dot();
    void add_access(std::string_view word);
    /// `identity` is the local's number, or a hash of its name where that matters.
    void add_local(Hash identity, Symbol name);
    /// Where to add text to the string that is being read. Adjacent literals with one prefix are one string.
    std::string& get_string_buffer(std::string_view prefix);
    /// Code that the grammar leaves as one token, such as the body of a macro.
    void add_raw_code(std::string_view text);

    /// Returns the part that it was in.
    Part enter(Part part);
    void finish();

private:
    void add(Hash value);
    void add_sketch(Hash value);
    void end_string();

    Unit& m_unit;
    Part m_part = Part::header;
    bool m_had_body = false;
    Hash m_previous = 0;
    bool m_in_string = false;
    std::string m_prefix;
    std::string m_string;
};

} // namespace whichtests
