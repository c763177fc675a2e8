#pragma once

#include "store/run_store.h"

#include <unordered_map>
#include <unordered_set>

/// Splits runs into objects, and reads objects from the store, a remote or a file.
/// The functions that read throw an Error if an object is missing or damaged.
namespace whichtests {

using ObjectSet = std::unordered_set<Hash>;

std::string get_compressed_object(const ObjectSource& source, Hash id);
/// Decompresses an object and checks it against its hash.
std::string decompress_object(std::string_view compressed, Hash id);
std::string read_object(const ObjectSource& source, Hash id);
bool is_valid_object(const ObjectSource& source, Hash id);

/// Every object that is reachable from `runs`.
ObjectSet list_run_objects(const ObjectSource& source, const std::vector<Hash>& runs);

/// Stores a run with the snapshot that its ids refer to, and returns its info as stored.
RunInfo store_run(RunStore& store, Run run, const Snapshot& executed, Hash syntax_version);

} // namespace whichtests
