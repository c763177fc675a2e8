#include "changes/pairing.h"

#include "util/paths.h"

namespace whichtests {
namespace {

void add_keys(const Unit& unit, KeySet& keys) {
    if (unit.kind == UnitKind::import)
        return;
    if (unit.kind != UnitKind::constructor && unit.symbol != 0)
        keys.push_back(unit.symbol);
    // Shapes survive renames, but those of fields and headers are all alike.
    Hash content = unit.shape;
    if (!unit.is_function())
        for (const Symbol name : unit.mentions)
            content = mix(content, name == unit.symbol ? 0 : name);
    keys.push_back(content);
}

} // namespace

KeySet compute_key_set(const SideFile& file) {
    KeySet keys{hash_bytes(get_file_name(file.path()))};
    for (const SideUnit& unit : file.units)
        add_keys(*unit.unit, keys);
    return keys;
}

KeySet compute_key_set(const SideUnit& type) {
    KeySet keys(type->supertypes.begin(), type->supertypes.end());
    for (const SideUnit* unit = &type; unit <= &type.file->units.back() && (*unit)->begin < type->end; ++unit)
        add_keys(*unit->unit, keys);
    return keys;
}

} // namespace whichtests
