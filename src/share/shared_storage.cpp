#include "share/shared_storage.h"

#include "store/stored_run_repository.h"
#include "util/error.h"

#include <format>

#include <chrono>
#include <random>
#include <thread>

namespace whichtests {
namespace {

/// The runs of both formats that are not dropped.
std::vector<Hash> list_live_runs(const SharedRuns& shared) {
    std::vector<Hash> runs = subtract_ids(shared.format_1_runs, shared.runs);
    runs.append_range(shared.runs);
    return subtract_ids(std::move(runs), shared.dropped);
}

/// Retries a read, `edit` and replace() until no other writer interferes. `edit` returns how many runs it affected.
std::size_t update_storage(SharedStorage& storage, const std::function<std::size_t(SharedRuns&)>& edit) {
    constexpr unsigned max_attempts = 60;
    std::random_device random;
    for (unsigned attempt = 1; attempt <= max_attempts; ++attempt) {
        SharedRuns shared = storage.read();
        const std::size_t affected = edit(shared);
        if (affected == 0 || storage.replace(shared))
            return affected;
        std::this_thread::sleep_for(std::chrono::milliseconds(random() % (50 * attempt)));
    }
    throw Error(std::format("the update of the shared runs was rejected {} times by concurrent updates", max_attempts),
                "Try again. The runs are safe in the local store.");
}

/// The objects of `runs` that are damaged in `store` and valid in `shared`.
ObjectSet find_repair_objects(const SharedRuns& shared, const std::vector<Hash>& runs, RunStore& store) {
    try {
        ObjectSet objects = list_run_objects(shared.source, runs);
        std::erase_if(objects, [&](Hash id) {
            return is_valid_object(store.get_object_source(), id) || !is_valid_object(shared.source, id);
        });
        return objects;
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::vector<Hash> subtract_ids(std::vector<Hash> ids, const std::vector<Hash>& removed) {
    const ObjectSet set(removed.begin(), removed.end());
    std::erase_if(ids, [&](Hash id) { return set.contains(id); });
    return ids;
}

PullResult pull_runs(Workspace& workspace, SharedStorage& storage) {
    RunStore& store = workspace.run_store();
    const SharedRuns shared = storage.read();
    const std::vector<Hash> offered = subtract_ids(list_live_runs(shared), store.list_dropped_ids());
    const std::vector<Hash> unknown = subtract_ids(offered, store.list_run_ids());

    PullResult pulled;
    const auto repository = workspace.open_run_repository(shared.source, unknown);
    for (std::size_t i = 0; i < unknown.size(); ++i) {
        if (auto damage = repository->find_damage(unknown[i])) {
            pulled.damaged.push_back(unknown[i]);
            pulled.causes.push_back(std::move(*damage));
        }
        workspace.progress()("Checking runs", i + 1, unknown.size());
    }
    const std::vector<Hash> valid = subtract_ids(unknown, pulled.damaged);
    ObjectSet objects = list_run_objects(shared.source, valid);
    objects.merge(find_repair_objects(shared, subtract_ids(offered, unknown), store));
    if (!objects.empty())
        store.add_runs(valid, {objects.begin(), objects.end()}, shared.source, false);
    pulled.added = valid.size();
    return pulled;
}

std::size_t push_runs(Workspace& workspace, SharedStorage& storage) {
    RunStore& store = workspace.run_store();
    const ObjectSource stored = store.get_object_source();
    const auto repository = workspace.open_run_repository(stored, {});
    return update_storage(storage, [&](SharedRuns& shared) {
        const std::vector<Hash> missing = subtract_ids(subtract_ids(store.list_run_ids(), shared.runs), shared.dropped);
        for (const Hash run : missing)
            repository->check(run);
        shared.runs.append_range(missing);
        shared.objects.merge(list_run_objects(stored, missing));
        shared.source = [&stored, shared_source = shared.source](Hash id) {
            const auto compressed = shared_source(id);
            return compressed ? compressed : stored(id);
        };
        return missing.size();
    });
}

std::size_t remove_shared_runs(SharedStorage& storage, const std::vector<Hash>& runs) {
    constexpr std::size_t max_dropped_ids = 100'000;
    return update_storage(storage, [&](SharedRuns& shared) {
        const std::vector<Hash> live = list_live_runs(shared);
        const std::vector<Hash> removed = subtract_ids(live, subtract_ids(live, runs));
        std::vector<Hash>& dropped = shared.dropped;
        dropped.append_range(removed);
        shared.runs = subtract_ids(shared.runs, dropped);
        dropped.erase(dropped.begin(),
                      dropped.end() - static_cast<std::ptrdiff_t>(std::min(dropped.size(), max_dropped_ids)));
        shared.objects = list_run_objects(shared.source, shared.runs);
        return removed.size();
    });
}

} // namespace whichtests
