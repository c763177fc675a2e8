#include "gaps/executions.h"

#include <algorithm>

namespace whichtests {
namespace {

/// The position of each unit in a list, by file and unit: a large run looks up millions.
class UnitIndexMap {
public:
    static constexpr std::int32_t absent = -1;

    explicit UnitIndexMap(std::span<const UnitId> units) {
        for (std::size_t position = 0; position < units.size(); ++position) {
            const UnitId id = units[position];
            if (id.file >= m_positions.size())
                m_positions.resize(id.file + 1);
            std::vector<std::int32_t>& file = m_positions[id.file];
            if (id.unit >= file.size())
                file.resize(id.unit + 1, absent);
            file[id.unit] = static_cast<std::int32_t>(position);
        }
    }

    std::int32_t find(UnitId id) const {
        const bool is_listed = id.file < m_positions.size() && id.unit < m_positions[id.file].size();
        return is_listed ? m_positions[id.file][id.unit] : absent;
    }

private:
    std::vector<std::vector<std::int32_t>> m_positions;
};

std::vector<std::vector<std::string_view>> list_dependency_set_owners(const Run& run, std::string_view run_name) {
    std::vector<std::vector<std::string_view>> owners(run.dependency_sets.size());
    for (const TestResult& test : run.tests) {
        if (test.dependency_set)
            owners.at(*test.dependency_set).emplace_back(test.id);
    }
    for (std::size_t index = 0; index < owners.size(); ++index) {
        const std::string_view label = run.dependency_sets[index].label;
        if (owners[index].empty())
            owners[index].push_back(label.empty() ? run_name : label);
    }
    return owners;
}

} // namespace

std::vector<Executors> find_executors(const Run& run, std::string_view run_name, std::span<const UnitId> units,
                                      std::size_t name_limit) {
    const UnitIndexMap positions(units);
    const auto owners = list_dependency_set_owners(run, run_name);
    std::vector<Executors> found(units.size());
    for (std::size_t index = 0; index < run.dependency_sets.size(); ++index) {
        const std::vector<std::string_view>& names = owners[index];
        for (const UnitId unit : run.dependency_sets[index].executed) {
            const std::int32_t position = positions.find(unit);
            if (position == UnitIndexMap::absent)
                continue;
            Executors& executors = found[static_cast<std::size_t>(position)];
            executors.count += static_cast<std::uint32_t>(names.size());
            for (std::size_t name = 0; name < names.size() && executors.names.size() < name_limit; ++name)
                executors.names.push_back(names[name]);
        }
    }
    return found;
}

} // namespace whichtests
