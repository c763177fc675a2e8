#pragma once

#include "model/language_traits.h"
#include "model/unit.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// The units of one source file. It depends on the file's content and language, never on its path.
struct Outline {
    std::string language;      ///< A directory under languages/.
    std::string package{};     ///< What its package clause says: "org.example". Empty if it has none.
    std::vector<Unit> units{}; ///< By position; a type comes before its members.
    bool generated = false;    ///< The file says that a program wrote it.
    Hash docstring = 0;        ///< Of the module; 0 if it has none.
    /// Describes the first syntax error, or the limit that the file exceeds. Empty if all of it parsed.
    std::string problem{};

    const LanguageTraits& traits() const { return get_traits(language); }
    Family family() const { return traits().family; }
    /// Whether `problem` is not confined to the units with UnitFlag::unparsed, so that any edit changes the whole file.
    bool is_opaque() const;
    bool operator==(const Outline&) const = default;
};

using OutlinePtr = std::shared_ptr<const Outline>;

/// Sets all that a unit takes from the other units of its file: the types behind `variable_uses`, and
/// UnitFlag::keeps_state from `writes`. It can be called again after units were replaced.
void resolve_variables(Outline& outline);

std::string encode_outline(const Outline& outline);
/// Throws an Error if the bytes are not an outline.
Outline decode_outline(std::string_view bytes);

} // namespace whichtests
