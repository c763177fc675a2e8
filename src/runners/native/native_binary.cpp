#include "runners/native/native_binary.h"

#include "util/file_time.h"
#include "util/paths.h"

#include <algorithm>

namespace whichtests {
namespace {

/// A function's own lines also come from member initialisers and default arguments, which lie in no function.
bool may_be_inlined(NotedLine line, const NotedFunction& host, const GcovNotes& notes) {
    return line.file != host.file || std::ranges::any_of(notes.functions, [&](const NotedFunction& other) {
               return other.file == line.file && !other.is_artificial && other.line <= line.line &&
                      line.line <= other.end_line;
           });
}

class BinaryReader {
public:
    BinaryReader(NativeSources& sources, std::int64_t link_time) : m_sources(sources), m_link_time(link_time) {}

    void add_object(const LinkedObject& object) {
        m_binary.has_counters = m_binary.has_counters || !object.counter_symbols.empty();
        if (object.notes != nullptr)
            add_counted(object);
        else if (!object.counter_symbols.empty())
            m_binary.limitation =
                "no .gcno file matches some of its code; keep those files, and build it without -flto";
        if (object.notes == nullptr)
            add_uncounted(object.source_name);
    }

    NativeBinary take_binary() { return std::move(m_binary); }

private:
    void add_counted(const LinkedObject& object) {
        const ObjectNotes& notes = *object.notes;
        std::vector<bool> is_in_repository;
        std::set<std::string> inputs;
        for (const std::string& file : notes.files) {
            is_in_repository.push_back(m_sources.contains_file(file));
            if (is_in_repository.back()) {
                m_binary.sources.insert(file);
                m_sources.add_with_includes(file, inputs);
            } else if (!is_within(file, "/usr")) {
                // The build may compile a copy or an amalgamation, or the compiler may have remapped the path.
                if (get_file_name(file) == object.source_name)
                    m_binary.uncounted.insert_range(m_sources.find_embedded_sources(file));
                m_binary.uncounted.insert(m_sources.find_by_file_name(file).begin(),
                                          m_sources.find_by_file_name(file).end());
            }
        }
        if (const auto& homonyms = m_sources.find_by_file_name(object.source_name);
            homonyms.size() == 1 && !inputs.empty())
            m_binary.sources.insert(homonyms.front());
        check_modification_times(inputs, std::min(notes.time, m_link_time));
        if (object.is_optimised && !inputs.empty())
            m_binary.limitation = "it is optimised, which hides inlined functions; build it with -O0";
        for (std::size_t index = 0; index < object.counted.size(); ++index)
            m_binary.functions[object.counter_symbols[index]] =
                make_counted_function(*object.counted[index], notes, is_in_repository);
    }

    static CountedFunction make_counted_function(const NotedFunction& noted, const GcovNotes& notes,
                                                 const std::vector<bool>& is_in_repository) {
        CountedFunction function;
        if (is_in_repository[noted.file] && !noted.is_artificial)
            function = {notes.files[noted.file], noted.end_line, noted.name};
        for (const NotedLine line : noted.foreign_lines)
            if (is_in_repository[line.file] && !noted.is_artificial && may_be_inlined(line, noted, notes))
                function.inlined_from.insert(notes.files[line.file]);
        return function;
    }

    /// The linker may keep the uncounted copies of inline functions, so the included headers are uncounted too.
    void add_uncounted(const std::string& source_name) {
        std::set<std::string> inputs;
        for (const std::string& file : m_sources.find_by_file_name(source_name))
            m_sources.add_with_includes(file, inputs);
        if (m_sources.find_by_file_name(source_name).size() == 1)
            check_modification_times(inputs, m_link_time);
        m_binary.uncounted.merge(inputs);
    }

    void check_modification_times(const std::set<std::string>& inputs, std::int64_t build_time) {
        for (const std::string& file : inputs)
            if (m_binary.newer_source.empty() && get_modification_time(file) > build_time)
                m_binary.newer_source = file;
    }

    NativeSources& m_sources;
    std::int64_t m_link_time;
    NativeBinary m_binary;
};

} // namespace

const NativeBinary& NativeBinaries::read_binary(const std::string& path) {
    const auto [entry, is_new] = m_binaries.try_emplace(path);
    if (!is_new)
        return entry->second;
    const ElfFile file(path.c_str());
    BinaryReader reader(m_sources, get_modification_time(path).value_or(0));
    for (const LinkedObject& object : m_finder.list_objects(file))
        reader.add_object(object);
    entry->second = reader.take_binary();
    if (file.get_symbol_count() == 0 && is_within(path, m_root))
        entry->second.limitation = "it has no symbols; do not strip it";
    return entry->second;
}

} // namespace whichtests
