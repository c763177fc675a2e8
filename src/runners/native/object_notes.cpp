#include "runners/native/object_notes.h"

#include "util/error.h"
#include "util/file_time.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <unordered_map>

namespace whichtests {
namespace {

/// Each object contains the path of its .gcda file, and its .gcno file is in the same directory.
std::vector<std::string> find_note_paths(const ElfFile& binary) {
    constexpr std::string_view ending(".gcda\0", 6);
    const std::string_view constants = binary.get_section(".rodata");
    std::vector<std::string> paths;
    for (auto end = constants.find(ending); end != std::string_view::npos; end = constants.find(ending, end + 1)) {
        std::string_view path = constants.substr(0, end);
        path.remove_prefix(path.rfind('\0') + 1);
        path.remove_prefix(std::min(path.find('/'), path.size()));
        paths.push_back(std::string(path) + ".gcno");
    }
    return paths;
}

/// GCC gives each object a constructor and a destructor that only call libgcov, so their sizes in bytes show the
/// optimisation level. At -O2 the destructor is a jump.
bool is_optimised_by_gcc(const LinkedObject& object, const GcovNotes& notes) {
    constexpr std::uint64_t max_jump_size = 9;
    if (object.destructor_size <= max_jump_size)
        return object.destructor_size > 0;
#ifdef __x86_64__
    // At -O1 and -Og the destructor has no frame pointer (14 bytes, or 18 with endbr64), and the constructor lacks a
    // register move that GCC 12 and later emit at -O0.
    return object.destructor_size == 14 || object.destructor_size == 18 ||
           (notes.major_version >= 12 && object.constructor_size == object.destructor_size + 7);
#else
    static_cast<void>(notes);
    return false;
#endif
}

std::vector<LinkedObject> list_linked_objects(const ElfFile& binary) {
    std::vector<LinkedObject> objects(1);
    for (std::uint32_t index = 0; index < binary.get_symbol_count(); ++index) {
        const ElfSymbol symbol = binary.get_symbol(index);
        if (symbol.is_file)
            objects.push_back({.source_name = std::string(get_file_name(symbol.name))});
        else if (symbol.is_counters())
            objects.back().counter_symbols.push_back(index);
        else if (symbol.name.starts_with("_sub_I_00100_"))
            objects.back().constructor_size = symbol.size;
        else if (symbol.name.starts_with("_sub_D_00100_"))
            objects.back().destructor_size = symbol.size;
    }
    return objects;
}

/// GCC names counters after their function.
std::vector<const NotedFunction*> match_counters_by_name(const LinkedObject& object, const ElfFile& binary,
                                                         const GcovNotes& notes) {
    std::unordered_map<std::string_view, const NotedFunction*> by_name;
    for (const NotedFunction& function : notes.functions)
        by_name[function.name] = &function;
    std::vector<const NotedFunction*> counted;
    for (const std::uint32_t index : object.counter_symbols) {
        const ElfSymbol symbol = binary.get_symbol(index);
        const auto found = by_name.find(symbol.name.substr(ElfSymbol::gcc_counters.size()));
        if (found == by_name.end() || found->second->counter_count != symbol.size / 8)
            return {};
        counted.push_back(found->second);
    }
    return counted;
}

/// Clang lays counters out in the order of its notes.
std::vector<const NotedFunction*> match_counters_by_order(LinkedObject& object, const ElfFile& binary,
                                                          const GcovNotes& notes) {
    std::ranges::sort(object.counter_symbols, {}, [&](std::uint32_t index) {
        return std::pair(binary.get_symbol(index).name.size(), binary.get_symbol(index).name);
    });
    auto counted = notes.functions | std::views::transform([](const NotedFunction& function) { return &function; }) |
                   std::ranges::to<std::vector>();
    const bool matches = std::ranges::equal(object.counter_symbols, counted, [&](auto index, const auto* function) {
        return binary.get_symbol(index).size / 8 == function->counter_count;
    });
    return matches ? counted : std::vector<const NotedFunction*>{};
}

/// Clang does not record its working directory, which is usually an ancestor of `notes_path`.
std::string resolve_source_path(const std::string& path, const GcovNotes& notes, std::string_view notes_path) {
    std::string_view directory =
        notes.directory.size() > 1 ? std::string_view(notes.directory) : get_parent_directory(notes_path);
    while (notes.directory.size() <= 1 && !directory.empty() && !path_exists(join_path(directory, path)))
        directory = get_parent_directory(directory);
    return get_real_path(join_path(directory, path));
}

} // namespace

std::vector<LinkedObject> ObjectFinder::list_objects(const ElfFile& binary) {
    std::vector<LinkedObject> objects = list_linked_objects(binary);
    if (std::ranges::all_of(objects, [](const LinkedObject& object) { return object.counter_symbols.empty(); }))
        return objects;
    // Both lists are in link order, so the first unused match is correct even among identical objects.
    std::vector<std::string> paths = find_note_paths(binary);
    for (LinkedObject& object : objects) {
        for (auto path = paths.begin(); path != paths.end() && !object.counter_symbols.empty(); ++path) {
            const ObjectNotes* notes = read_notes(*path);
            if (notes == nullptr)
                continue;
            const bool is_named =
                binary.get_symbol(object.counter_symbols.front()).name.starts_with(ElfSymbol::gcc_counters);
            object.counted = is_named ? match_counters_by_name(object, binary, *notes)
                                      : match_counters_by_order(object, binary, *notes);
            const bool names_source = contains(get_file_name(*path), get_stem(object.source_name)) ||
                                      std::ranges::any_of(notes->files, [&](auto& file) {
                                          return get_file_name(file) == object.source_name;
                                      });
            if (!object.counted.empty() && (is_named || names_source)) {
                object.notes = notes;
                object.is_optimised = is_optimised_by_gcc(object, *notes);
                paths.erase(path);
                break;
            }
        }
    }
    return objects;
}

const ObjectNotes* ObjectFinder::read_notes(const std::string& path) {
    const auto [entry, is_new] = m_notes.try_emplace(path);
    if (const auto time = is_new ? get_modification_time(path) : std::nullopt) {
        try {
            entry->second = {decode_gcov_notes(read_file(path)), *time};
        } catch (const Error&) {
            return nullptr; // Its object is then reported as one without notes.
        }
        for (std::string& file : entry->second->files)
            file = resolve_source_path(file, *entry->second, path);
    }
    return entry->second ? &*entry->second : nullptr;
}

} // namespace whichtests
