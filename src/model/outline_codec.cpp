#include "model/outline.h"
#include "util/bytes.h"
#include "util/error.h"

#include <utility>

namespace whichtests {
namespace {

/// Format 1 has no qualifiers, docstrings or closures. Stored runs keep their outlines, so every format must stay
/// readable.
constexpr std::uint64_t outline_format = 2;
constexpr std::uint64_t any_32_bits = std::uint64_t{1} << 32U;

constexpr std::array<Symbol Unit::*, 5> symbol_fields = {&Unit::symbol, &Unit::owner, &Unit::scope, &Unit::value_type,
                                                         &Unit::access};
constexpr std::array number_fields = {&Unit::flags,     &Unit::line,  &Unit::end_line,
                                      &Unit::body_line, &Unit::begin, &Unit::end};
constexpr std::array closure_fields = {&Closure::begin,     &Closure::end,      &Closure::line,
                                       &Closure::body_line, &Closure::end_line, &Closure::fingerprint};
constexpr std::array hash_fields = {&Unit::fingerprint, &Unit::shape, &Unit::header};
constexpr std::array<std::vector<Symbol> Unit::*, 7> list_fields = {
    &Unit::mentions,   &Unit::declares,   &Unit::string_words, &Unit::annotations,
    &Unit::supertypes, &Unit::parameters, &Unit::writes};

void write_symbols(ByteWriter& writer, const std::vector<Symbol>& symbols) {
    writer.write_varint(symbols.size());
    for (const Symbol symbol : symbols)
        writer.write_uint32(symbol);
}

/// Takes the list in one piece, since lists of symbols are most of an outline.
void read_symbols(ByteReader& reader, std::vector<Symbol>& symbols) {
    const std::size_t count = reader.read_count();
    if (count == 0)
        return;
    const auto* bytes = reinterpret_cast<const unsigned char*>(reader.read_bytes(count * sizeof(Symbol)).data());
    symbols.resize(count);
    for (Symbol& symbol : symbols) {
        symbol = Symbol{bytes[0]} | Symbol{bytes[1]} << 8U | Symbol{bytes[2]} << 16U | Symbol{bytes[3]} << 24U;
        bytes += sizeof(Symbol);
    }
}

void write_calls(ByteWriter& writer, const Unit& unit) {
    writer.write_varint(unit.calls.size());
    for (const Call& call : unit.calls) {
        writer.write_uint32(call.name);
        writer.write_uint32(call.receiver);
        writer.write_varint(call.any_arguments ? 1 : 0);
        write_symbols(writer, call.arguments);
    }
    writer.write_varint(unit.variable_uses.size());
    for (const VariableUse& use : unit.variable_uses) {
        writer.write_varint(use.call);
        writer.write_varint(use.slot);
        writer.write_uint32(use.name);
    }
}

void read_calls(ByteReader& reader, Unit& unit) {
    unit.calls.resize(reader.read_count());
    for (Call& call : unit.calls) {
        call.name = reader.read_uint32();
        call.receiver = reader.read_uint32();
        call.any_arguments = reader.read_index(2) == 1;
        read_symbols(reader, call.arguments);
    }
    unit.variable_uses.resize(reader.read_count());
    for (VariableUse& use : unit.variable_uses) {
        use.call = reader.read_index(unit.calls.size());
        use.slot = reader.read_index(unit.calls[use.call].arguments.size() + 1);
        use.name = reader.read_uint32();
    }
}

/// Indexes are written as distances, which mostly fit one byte.
void write_qualifiers(ByteWriter& writer, const Unit& unit) {
    writer.write_varint(unit.qualifiers ? unit.qualifiers->size() + 1 : 0);
    if (!unit.qualifiers)
        return;
    std::uint32_t next = 0;
    for (const auto [mention, source] : *unit.qualifiers) {
        writer.write_varint(mention - std::exchange(next, mention + 1));
        writer.write_varint(source < 0 ? source - Qualifier::unparsed : mention - 1 - source - Qualifier::unparsed);
    }
}

void read_qualifiers(ByteReader& reader, Unit& unit) {
    const std::uint32_t count = reader.read_index(unit.mentions.size() + 2);
    if (count == 0)
        return;
    std::uint32_t next = 0;
    for (auto& [mention, source] : unit.qualifiers.emplace(count - 1)) {
        mention = next + reader.read_index(unit.mentions.size() - next);
        next = mention + 1;
        source = static_cast<std::int32_t>(reader.read_index(mention - Qualifier::unparsed)) + Qualifier::unparsed;
        source = source < 0 ? source : static_cast<std::int32_t>(mention) - 1 - source;
    }
}

void write_closures(ByteWriter& writer, const Unit& unit) {
    writer.write_varint(unit.closures.size());
    for (const Closure& closure : unit.closures)
        for (const auto field : closure_fields)
            writer.write_varint(closure.*field);
}

void read_closures(ByteReader& reader, Unit& unit) {
    unit.closures.resize(reader.read_count());
    for (Closure& closure : unit.closures)
        for (const auto field : closure_fields)
            closure.*field = reader.read_index(any_32_bits);
}

void write_unit(ByteWriter& writer, const Unit& unit) {
    writer.write_varint(static_cast<std::uint64_t>(unit.kind));
    writer.write_string(unit.name);
    writer.write_varint(unit.own_name_at);
    writer.write_string(unit.signature);
    writer.write_varint(static_cast<std::uint32_t>(unit.parent + 1));
    for (const auto field : symbol_fields)
        writer.write_uint32(unit.*field);
    for (const auto field : number_fields)
        writer.write_varint(unit.*field);
    for (const auto field : hash_fields)
        writer.write_uint64(unit.*field);
    for (const auto field : list_fields)
        write_symbols(writer, unit.*field);
    writer.write_varint(unit.required_parameters);
    writer.write_varint(unit.header_mentions);
    if (unit.is_function())
        for (const std::uint64_t bits : unit.sketch)
            writer.write_uint64(bits);
    write_calls(writer, unit);
    writer.write_varint(unit.imports.size());
    for (const Import& import : unit.imports) {
        writer.write_string(import.module);
        writer.write_string(import.member);
        writer.write_uint32(import.name);
    }
    write_qualifiers(writer, unit);
    write_closures(writer, unit);
    writer.write_varint(unit.docstring);
}

/// A parent comes before its members, so no chain of parents can loop.
void read_unit(ByteReader& reader, std::size_t index, Unit& unit) {
    unit.kind = static_cast<UnitKind>(reader.read_index(static_cast<std::uint64_t>(UnitKind::statement) + 1));
    unit.name = reader.read_string();
    unit.own_name_at = reader.read_index(unit.name.size() + 1);
    unit.signature = reader.read_string();
    unit.parent = static_cast<std::int32_t>(reader.read_index(index + 1)) - 1;
    for (const auto field : symbol_fields)
        unit.*field = reader.read_uint32();
    for (const auto field : number_fields)
        unit.*field = reader.read_index(any_32_bits);
    for (const auto field : hash_fields)
        unit.*field = reader.read_uint64();
    for (const auto field : list_fields)
        read_symbols(reader, unit.*field);
    unit.required_parameters = static_cast<std::uint16_t>(reader.read_index(unit.parameters.size() + 1));
    unit.header_mentions = reader.read_index(unit.mentions.size() + 1);
    if (unit.is_function())
        for (std::uint64_t& bits : unit.sketch)
            bits = reader.read_uint64();
    read_calls(reader, unit);
    unit.imports.resize(reader.read_count());
    for (Import& import : unit.imports) {
        import.module = reader.read_string();
        import.member = reader.read_string();
        import.name = reader.read_uint32();
    }
}

[[noreturn]] void throw_invalid_outline() {
    throw Error("the stored outline of a source file is damaged, or of another version",
                "Run `whichtests doctor` to check the store.");
}

} // namespace

std::string encode_outline(const Outline& outline) {
    ByteWriter writer;
    writer.write_varint(outline_format);
    writer.write_string(outline.language);
    writer.write_string(outline.package);
    writer.write_string(outline.problem);
    writer.write_varint(outline.generated ? 1 : 0);
    writer.write_varint(outline.docstring);
    writer.write_varint(outline.units.size());
    for (const Unit& unit : outline.units)
        write_unit(writer, unit);
    return writer.take_bytes();
}

Outline decode_outline(std::string_view bytes) {
    constexpr std::size_t min_unit_bytes = 64;
    ByteReader reader(bytes);
    const std::uint64_t format = reader.read_varint();
    if (format == 0 || format > outline_format)
        throw_invalid_outline();
    Outline outline;
    outline.language = reader.read_string();
    outline.package = reader.read_string();
    outline.problem = reader.read_string();
    outline.generated = reader.read_index(2) == 1;
    outline.docstring = format >= 2 ? reader.read_varint() : 0;
    outline.units.resize(reader.read_index(bytes.size() / min_unit_bytes + 1));
    for (std::size_t index = 0; index < outline.units.size(); ++index) {
        Unit& unit = outline.units[index];
        read_unit(reader, index, unit);
        if (format >= 2) {
            read_qualifiers(reader, unit);
            read_closures(reader, unit);
            unit.docstring = reader.read_varint();
        }
        if (unit.end_line < unit.line || unit.end < unit.begin)
            throw_invalid_outline();
    }
    if (!reader.is_at_end())
        throw_invalid_outline();
    return outline;
}

} // namespace whichtests
